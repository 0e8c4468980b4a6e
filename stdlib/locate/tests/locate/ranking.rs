//! Which of several matches wins, and what still ties.

use truetap_driver::fake::{block, inline};
use truetap_driver::{LabelSource, Role};
use truetap_locate::Purpose;

use crate::screens::{button, field, find, line, tap};

#[test]
fn a_whole_label_comes_before_part_of_one_and_before_a_synonym() {
    assert_eq!(tap(&[button("Save changes", "part"), button("Save", "whole")], "Save"), ["whole"]);
    assert_eq!(tap(&[button("Sign in", "synonym"), button("Log in", "same")], "Log in"), ["same"]);
}

#[test]
fn the_verb_decides_between_kinds() {
    let screen = [line("Search"), field("field").label(LabelSource::Placeholder, "Search"), button("Search", "button")];
    assert_eq!(tap(&screen, "Search"), ["button"]);
    assert_eq!(find(&screen, "Search", Purpose::Fill), ["field"]);
}

#[test]
fn what_is_uncovered_comes_first_but_all_are_counted() {
    let screen = [button("OK", "under").covered(), button("OK", "over")];
    assert_eq!(tap(&screen, "OK"), ["over"]);
    assert_eq!(find(&screen, "OK", Purpose::Count), ["under", "over"]);
}

#[test]
fn links_tie_unless_they_lead_to_one_address() {
    let link = |address: &str| block(Role::Link).text("Lamp").id(address).with(|it| it.address = Some(address.into()));
    assert_eq!(tap(&[link("/lamp"), link("/lamp")], "Lamp"), ["/lamp"]);
    assert_eq!(tap(&[link("/lamp"), link("/light")], "Lamp"), ["/lamp", "/light"]);
}

#[test]
fn an_element_and_its_wrappers_are_one_match() {
    let pay = block(Role::Button).id("pay").label(LabelSource::Title, "Pay").child(inline(Role::Generic).text("Pay"));
    assert_eq!(tap(&[block(Role::Generic).child(pay)], "Pay"), ["pay"]);
}
