//! Which row a thing belongs to.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use truetap_driver::Role;
use truetap_driver::fake::{Node, block, inline};

use crate::screens::{NOTHING, button, line, tag, tap};

const NAMES: [&str; 6] = ["Blue mug", "Blue mug lid", "Teapot", "Jug", "Bowl", "Vase"];

#[derive(Debug, Clone, Copy)]
enum Markup {
    Table,
    List,
    Cards,
    /// Cards in columns, two to a line.
    Grid,
    Terms,
}

/// A list of `NAMES`, in which some rows have a Delete button whose id is the row's name.
fn list(markup: Markup, has_button: &[bool]) -> Node {
    let rows = NAMES.into_iter().zip(has_button).map(|(name, has_button)| {
        let action = if *has_button { button("Delete", name) } else { line("Locked") };
        match markup {
            Markup::Table => block(Role::Row).children([block(Role::Cell).text(name), block(Role::Cell).child(action)]),
            Markup::List => block(Role::ListItem).text(name).child(action),
            Markup::Cards | Markup::Grid => tag("div").class("card").children([line(name), line("$5"), action]),
            Markup::Terms => tag("dt").text(name),
        }
    });
    let rows: Vec<Node> = rows.collect();
    match markup {
        Markup::Grid => tag("div").children(rows.chunks(2).map(|cards| {
            tag("div").class("row").children(cards.iter().map(|card| tag("div").class("col").child(card.clone())))
        })),
        Markup::Terms => tag("dl").children(rows.into_iter().enumerate().flat_map(|(index, term)| {
            [term, tag("dd").children(has_button[index].then(|| button("Delete", NAMES[index])))]
        })),
        _ => tag("div").children(rows),
    }
}

#[test]
fn words_in_two_rows_name_neither_even_if_only_one_has_the_button() {
    let row = |action| block(Role::ListItem).children([line("Pending"), action]);
    let screen = [block(Role::List).children([row(button("Cancel", "cancel")), row(line("Locked"))])];
    assert_eq!(tap(&screen, "Cancel in the row with Pending").len(), 2);
}

#[test]
fn a_row_does_not_answer_to_the_start_of_its_name() {
    assert_eq!(tap(&[list(Markup::Table, &[true; 3])], "Delete in the row with Blue"), NOTHING);
}

#[test]
fn a_name_may_run_over_two_cells_or_inline_parts() {
    let cells = ["John", "Doe"].map(|name| block(Role::Cell).text(name));
    let screen = [
        block(Role::Row).children(cells).child(button("Call", "john")),
        block(Role::ListItem).child(inline(Role::Generic).text("Bob")).text(" Stone").child(button("Call", "bob")),
    ];
    assert_eq!(tap(&screen, "Call in the row with John Doe"), ["john"]);
    assert_eq!(tap(&screen, "Call in the row with Bob Stone"), ["bob"]);
}

#[test]
fn the_only_card_left_is_still_a_row() {
    assert_eq!(tap(&[list(Markup::Cards, &[true])], "Delete in the row with Blue mug"), ["Blue mug"]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_row_gives_its_own_button_or_none(
        markup in prop::sample::select(&[Markup::Table, Markup::List, Markup::Cards, Markup::Grid, Markup::Terms]),
        has_button in prop::collection::vec(any::<bool>(), 2..=NAMES.len()),
        has_toolbar in any::<bool>(),
        row in any::<prop::sample::Index>(),
    ) {
        let toolbar = tag("nav").children(has_toolbar.then(|| button("Delete", "toolbar")));
        let row = row.index(has_button.len());
        let found = tap(&[toolbar, list(markup, &has_button)], &format!("Delete in the row with {}", NAMES[row]));
        prop_assert_eq!(found, Vec::from_iter(has_button[row].then_some(NAMES[row])));
    }
}
