//! The numbers of a box, however they are wrapped.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// Punctuation, and tokens such as `<bbox>` and `<|box_start|>`.
static WRAPPING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<[/|]?[A-Za-z_]+\|?>|[\s,，;()\[\]]").expect("the pattern is valid"));

/// None if anything else is among them.
pub(crate) fn in_value(value: &Value) -> Option<Vec<f64>> {
    match value {
        Value::Number(number) => Some(vec![number.as_f64()?]),
        Value::String(text) => in_text(text),
        Value::Array(items) => Some(items.iter().map(in_value).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

pub(crate) fn in_text(text: &str) -> Option<Vec<f64>> {
    WRAPPING.split(text).filter(|piece| !piece.is_empty()).map(|piece| piece.parse().ok()).collect()
}
