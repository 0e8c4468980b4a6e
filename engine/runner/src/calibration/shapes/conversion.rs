//! A scenario's value in the type that the server now uses.

use serde_json::{Number, Value};

use super::real::{Kind, Shape};

/// `None` if that would lose something.
pub fn converted(value: &Value, shape: &Shape) -> Option<Value> {
    shape.kinds.iter().find_map(|kind| match (value, kind) {
        (Value::Number(number), Kind::Text) => Some(written_as_samples_are(number, shape).into()),
        (Value::Number(number), Kind::Flag) => number.as_u64().filter(|it| *it <= 1).map(|it| (it == 1).into()),
        (Value::String(text), Kind::Number) => text.parse().ok().filter(|it| is_exact(it, text)).map(Value::Number),
        (Value::String(text), Kind::Flag) => text.parse().ok().map(Value::Bool),
        (Value::Bool(flag), Kind::Number) => Some(u8::from(*flag).into()),
        (Value::Bool(flag), Kind::Text) if texts(shape).all(|it| it.parse::<bool>().is_ok()) => {
            Some(flag.to_string().into())
        }
        (Value::Number(_) | Value::String(_), Kind::List) => {
            shape.items.as_ref().filter(|items| items.has_kind_of(value)).map(|_| vec![value.clone()].into())
        }
        _ => None,
    })
}

fn texts<'a>(shape: &Shape<'a>) -> impl Iterator<Item = &'a str> {
    shape.samples.iter().filter_map(|sample| sample.as_str())
}

/// A whole number that is too long for Rhai would be rounded.
fn is_exact(number: &Number, text: &str) -> bool {
    number.is_i64() || text.contains('.')
}

/// Beside "12.50", 7.5 is "7.50".
fn written_as_samples_are(number: &Number, shape: &Shape) -> String {
    let decimals = texts(shape).find(|text| text.parse::<f64>().is_ok()).and_then(|text| text.split_once('.'));
    let padded = decimals.zip(number.as_f64()).map(|((_, digits), it)| format!("{it:.*}", digits.len()));
    padded.filter(|text| text.parse().ok() == number.as_f64()).unwrap_or_else(|| number.to_string())
}
