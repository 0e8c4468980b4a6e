//! A JSON Schema as it is sent.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

pub(crate) fn named(schema: &Value) -> Value {
    json!({"name": "answer", "schema": schema, "strict": is_closed(schema)})
}

/// OpenAI's strict mode rejects an object with optional or unlisted properties.
fn is_closed(schema: &Value) -> bool {
    match schema {
        Value::Array(items) => items.iter().all(is_closed),
        Value::Object(fields) => {
            let properties = schema["properties"].as_object();
            let requires_all = properties.into_iter().flatten().all(|(name, _)| rank(schema, name).is_some());
            let is_object = properties.is_some() || schema["type"] == "object";
            (!is_object || (requires_all && schema["additionalProperties"] == false)) && fields.values().all(is_closed)
        }
        _ => true,
    }
}

fn rank(schema: &Value, property: &str) -> Option<usize> {
    schema["required"].as_array()?.iter().position(|name| name == property)
}

/// Writes the `properties` of any schema within in the order of its `required`. A constrained model answers in that
/// order, and a `Value` sorts by name, which could put a verdict before its evidence.
pub(crate) fn to_json(value: &Value) -> String {
    serde_json::to_string(&Ordered { value, owner: &Value::Null }).expect("a value is always JSON")
}

struct Ordered<'a> {
    value: &'a Value,
    /// The schema whose `properties` this is, or null.
    owner: &'a Value,
}

impl Serialize for Ordered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Array(items) => {
                serializer.collect_seq(items.iter().map(|value| Self { value, owner: &Value::Null }))
            }
            Value::Object(fields) => {
                let mut fields: Vec<_> = fields.iter().collect();
                fields.sort_by_key(|(name, _)| rank(self.owner, name).unwrap_or(usize::MAX));
                serializer.collect_map(fields.into_iter().map(|(name, value)| {
                    (name, Self { value, owner: if name == "properties" { self.value } else { &Value::Null } })
                }))
            }
            other => other.serialize(serializer),
        }
    }
}
