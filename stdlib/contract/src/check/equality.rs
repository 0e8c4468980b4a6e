//! Comparing values as JSON Schema does, for which 1 and 1.0 are the same.

use std::cmp::Ordering;
use std::collections::HashMap;

use serde_json::{Number, Value};

use crate::limits::MAX_NESTING;

/// Integers compare exactly, because long ids differ where floats can't tell.
pub(super) fn compare(one: &Number, other: &Number) -> Ordering {
    match (one.as_i128(), other.as_i128()) {
        (Some(one), Some(other)) => one.cmp(&other),
        _ => one.as_f64().partial_cmp(&other.as_f64()).unwrap_or(Ordering::Equal),
    }
}

/// Goes no deeper than the shallower value.
pub(super) fn same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => compare(one, other).is_eq(),
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| same(one, other))
        }
        (Value::Object(one), Value::Object(other)) => {
            one.len() == other.len()
                && one.iter().all(|(key, one)| other.get(key).is_some_and(|other| same(one, other)))
        }
        _ => one == other,
    }
}

/// The indices of an item and of its first repeat.
pub(super) fn first_repeat(items: &[Value]) -> Option<(usize, usize)> {
    let mut seen = HashMap::new();
    items.iter().enumerate().find_map(|(index, item)| Some((seen.insert(canonical(item, 0)?, index)?, index)))
}

/// A copy in which whole numbers have one spelling, unless the value is too deep to copy.
fn canonical(value: &Value, depth: usize) -> Option<Value> {
    match value {
        _ if depth > MAX_NESTING => None,
        Value::Array(items) => items.iter().map(|item| canonical(item, depth + 1)).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, member)| Some((key, canonical(member, depth + 1)?))).collect()
        }
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|number| number.fract() == 0.0);
            Some(whole.and_then(|whole| Number::from_i128(whole as i128)).unwrap_or_else(|| number.clone()).into())
        }
        _ => Some(value.clone()),
    }
}
