//! Saying what form a reply must have, and reading its parts.

use serde_json::{Map, Value, json};

/// Strict modes want every key required, and no other allowed.
pub fn object<K: Into<String>>(properties: impl IntoIterator<Item = (K, Value)>) -> Value {
    let properties: Vec<(String, Value)> = properties.into_iter().map(|(key, value)| (key.into(), value)).collect();
    let required: Vec<&String> = properties.iter().map(|(key, _)| key).collect();
    json!({ "type": "object", "required": required, "properties": Map::from_iter(properties.clone()), "additionalProperties": false })
}

/// Small models fill every boolean with true, so a verdict is always one of some words.
pub fn one_of(words: &[impl AsRef<str>]) -> Value {
    json!({ "type": "string", "enum": words.iter().map(AsRef::as_ref).collect::<Vec<_>>() })
}

pub(super) fn none_or_up_to(most: usize) -> Vec<String> {
    ["none".to_owned()].into_iter().chain((1..=most).map(|it| it.to_string())).collect()
}

pub(super) fn text() -> Value {
    json!({ "type": "string" })
}

pub(super) fn number() -> Value {
    json!({ "type": "number" })
}

pub(super) fn corners() -> Value {
    json!({ "type": "array", "items": number(), "minItems": 4, "maxItems": 4 })
}

/// Trimmed and in lower case, whether it came as text, a number or a boolean.
pub fn word_in(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase())
}

pub fn number_in(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}
