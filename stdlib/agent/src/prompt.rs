//! The question of one round.

use serde_json::{Value, json};
use truetap_knowledge::Map;
use truetap_model::Question;
use truetap_steps::{Offered, Outlook, object, one_of};
use truetap_types::shortened;

use crate::ReadyMoves;
use crate::choice::{ACTIONS, literal};
use crate::journal::Journal;

const MOST_ROUTES: usize = 12;
const MOST_OPTIONS: usize = 30;

/// Something that the model can ask for by name, and that runs as these calls.
pub(crate) struct Move {
    pub name: String,
    about: String,
    pub calls: Vec<String>,
}

pub(crate) fn moves(ready: &ReadyMoves, map: &Map, page: &str) -> Vec<Move> {
    let of = |names: &[String], kind: &str, function: &str, about: &str| -> Vec<Move> {
        let one = |name: &String| Move {
            name: format!("{kind} {name}"),
            about: about.to_owned(),
            calls: vec![format!("{function}({})", literal(name))],
        };
        names.iter().map(one).collect()
    };
    let routes = map.routes_from(page, MOST_ROUTES).into_iter().map(|route| Move {
        name: format!("route {}", route.to),
        about: format!("a known way to the page {:?}", route.title),
        calls: route.taps.iter().map(|target| format!("tap({target})")).collect(),
    });
    let ready = [
        of(&ready.accounts, "account", "sign_in", "signs in with this account"),
        of(&ready.regions, "region", "enter_region", "switches to this region"),
        of(&ready.entries, "entry", "go_to", "goes to this part of the app"),
    ];
    routes.chain(ready.into_iter().flatten()).collect()
}

fn described((offered, number): (&Offered, usize)) -> String {
    let mut about = json!({ "label": shortened(&offered.label, 80), "is": offered.control.about });
    let target = offered.control.target.to_string();
    let extras = [
        ("target", (target != literal(&offered.label)).then(|| json!(shortened(&target, 160)))),
        ("holds", offered.value.as_ref().map(|value| json!(shortened(value, 80)))),
        (
            "options",
            (!offered.options.is_empty()).then(|| offered.options.iter().take(MOST_OPTIONS).cloned().collect()),
        ),
        ("covered", offered.place.is_none().then_some(Value::Bool(true))),
    ];
    extras.into_iter().filter_map(|(key, value)| Some((key, value?))).for_each(|(key, value)| about[key] = value);
    format!("{number}. {about}\n")
}

pub(crate) fn question(goal: &str, outlook: &Outlook, moves: &[Move], journal: &Journal) -> Question {
    let section = |title: &str, body: String| if body.is_empty() { body } else { format!("\n{title}:\n{body}") };
    let text = [
        format!("{}\n", outlook.briefing.text()),
        section("Its controls, as data", outlook.controls.iter().zip(1..).map(described).collect()),
        section(
            "Ready-made moves and known routes",
            moves.iter().map(|it| format!("- {}: {}\n", json!(it.name), it.about)).collect(),
        ),
        section("Your plan so far", journal.plan.lines().map(|line| format!("{line}\n")).collect()),
        section("Steps so far", journal.entries.iter().map(|entry| format!("- {entry}\n")).collect()),
        format!("\nThe goal: {goal}"),
    ];
    let words = || json!({ "type": "string" });
    let list_of = |items: Value| json!({ "type": "array", "items": items, "maxItems": 10 });
    let schema = object([
        ("plan", list_of(object([("goal", words()), ("state", one_of(&["done", "now", "later"]))]))),
        ("thought", words()),
        ("action", one_of(&ACTIONS)),
        ("control", json!({ "type": "integer" })),
        ("label", words()),
        ("text", words()),
        ("params", list_of(object([("name", words()), ("value", words())]))),
    ]);
    Question {
        instructions: include_str!("../prompts/act.txt").to_owned(),
        text: text.concat(),
        pictures: journal.pictures.iter().chain([&outlook.briefing.photo.picture]).cloned().collect(),
        schema: Some(schema),
    }
}
