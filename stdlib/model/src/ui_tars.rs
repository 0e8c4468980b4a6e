//! UI-TARS's own form of reply: `Thought: … Action: click(start_box='(10,20)')`.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use crate::error::excerpt;
use crate::{ModelError, numbers};

static ACTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bAction:\s*(\w+)\("));
static ARGUMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?s)\A\s*(\w+)\s*=\s*('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")\s*,?"#));
static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\w\("));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Not if it is JSON that quotes an action.
pub(crate) fn is_action(text: &str) -> bool {
    ACTION.find(text).is_some_and(|action| {
        let before = &text[..action.start()];
        before.matches('{').count() <= before.matches('}').count()
    })
}

pub(crate) fn read(text: &str) -> Result<Value, ModelError> {
    let action = ACTION.captures(text).ok_or_else(|| ModelError::Prose(excerpt(text)))?;
    let mut fields = Map::new();
    let mut rest = &text[action.get_match().end()..];
    while let Some(argument) = ARGUMENT.captures(rest) {
        let content: String = json5::from_str(&argument[2].replace('\n', "\\n"))
            .map_err(|error| ModelError::Unreadable(excerpt(&error.to_string())))?;
        let (name, value) = match &argument[1] {
            "start_box" | "start_point" | "point" => ("box", as_box(content)),
            "end_box" | "end_point" => ("end_box", as_box(content)),
            name => (name, content.into()),
        };
        fields.insert(name.to_owned(), value);
        rest = &rest[argument.get_match().end()..];
    }
    match rest.trim_start().strip_prefix(')') {
        Some(after) if CALL.is_match(after) => return Err(ModelError::SeveralAnswers),
        Some(_) => {}
        None if rest.trim_end().ends_with(')') => return Err(ModelError::Unreadable(excerpt(rest))),
        None => return Err(ModelError::Truncated),
    }
    let before = &text[..action.get_match().start()];
    let thought = before.split_once("Thought:").map_or(before, |(_, thought)| thought);
    fields.insert("thought".to_owned(), thought.trim().into());
    fields.insert("action".to_owned(), action[1].into());
    Ok(fields.into())
}

/// What isn't numbers is kept, for `Answer::place` to refuse.
fn as_box(written: String) -> Value {
    let plain =
        |number: f64| if number == f64::from(number as i32) { Value::from(number as i32) } else { number.into() };
    numbers::in_text(&written).map_or(written.into(), |numbers| numbers.into_iter().map(plain).collect())
}
