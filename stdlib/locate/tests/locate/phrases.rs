//! The grammar of targets in words.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use truetap_driver::fake::{Node, block};
use truetap_driver::{LabelSource, Role, State};
use truetap_locate::Purpose;

use crate::screens::{NOTHING, button, field, find, line, tap};

fn toolbar() -> [Node; 4] {
    [
        button("Edit", "bottom").at([0, 80, 40, 20]),
        button("Edit", "top").at([0, 0, 40, 20]),
        block(Role::Link).text("Edit").id("link").at([200, 40, 40, 20]),
        line("Notes").at([0, 40, 40, 20]),
    ]
}

#[test]
fn a_noun_picks_the_kind() {
    for words in ["the Edit link", "Edit link", "the link called Edit", "link \"Edit\"", "the link"] {
        assert_eq!(tap(&toolbar(), words), ["link"], "{words}");
    }
}

#[test]
fn an_ordinal_counts_in_screen_order() {
    assert_eq!(tap(&toolbar(), "the first Edit button"), ["top"]);
    assert_eq!(tap(&toolbar(), "the 2nd Edit button"), ["bottom"]);
    assert_eq!(tap(&toolbar(), "the second Edit"), ["link"]);
    assert_eq!(tap(&toolbar(), "the last Edit"), ["bottom"]);
    assert_eq!(tap(&toolbar(), "the third Edit button"), NOTHING);
}

#[test]
fn a_relation_picks_the_side() {
    assert_eq!(tap(&toolbar(), "Edit above Notes"), ["top"]);
    assert_eq!(tap(&toolbar(), "Edit under Notes"), ["bottom"]);
    assert_eq!(tap(&toolbar(), "Edit to the right of Notes"), ["link"]);
    assert_eq!(tap(&toolbar(), "Edit left of Notes"), NOTHING);
    assert_eq!(tap(&toolbar(), "Edit above Diary"), NOTHING);
}

#[test]
fn the_whole_phrase_is_a_label_before_it_is_parsed() {
    let screen = [button("Save", "save"), line("later"), button("Save for later", "later")];
    assert_eq!(tap(&screen, "Save for later"), ["later"]);
}

#[test]
fn a_missing_label_is_not_parsed_into_something_else() {
    let screen = [
        block(Role::Dialog).child(button("Close", "close")),
        field("name").label(LabelSource::Caption, "Name"),
        block(Role::ComboBox),
    ];
    for words in ["Close modal", "Last name", "the last name field", "Select"] {
        assert_eq!(tap(&screen, words), NOTHING, "{words}");
    }
}

#[test]
fn the_focused_field_needs_no_name() {
    let screen = [field("idle"), field("focused").state(State::FOCUSED)];
    assert_eq!(find(&screen, "the focused field", Purpose::Fill), ["focused"]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::with_cases(64) })]

    #[test]
    fn a_button_answers_to_its_own_label_whatever_grammar_is_in_it(
        words in prop::collection::vec("the|second|last|Edit|button|link|in|of|next to|Notes|\"|行|é", 2..9),
    ) {
        let label = words.join(" ");
        let screen = [toolbar().as_slice(), &[button(&label, "it")]].concat();
        prop_assert_eq!(tap(&screen, &label), ["it"]);
        prop_assert_eq!(tap(&toolbar(), &format!("Erase {label}")), NOTHING);
    }
}
