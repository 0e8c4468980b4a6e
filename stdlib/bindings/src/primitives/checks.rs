//! The calls that assert.

use serde_json::Value;
use truetap_types::{Check, Expectation, Target};

use super::call::Call;
use crate::arguments::{Argument, Parsed, is_closure, written};

const STATES: [&str; 8] = ["text", "contains", "matches", "value", "count", "checked", "enabled", "visible"];

/// Rhai tells 1 from 1.0, but no reader of a test does.
fn are_equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(x), Value::Number(y)) => x == y || ((x.is_f64() || y.is_f64()) && x.as_f64() == y.as_f64()),
        (Value::Array(x), Value::Array(y)) => x.len() == y.len() && x.iter().zip(y).all(|(x, y)| are_equal(x, y)),
        (Value::Object(x), Value::Object(y)) => {
            x.len() == y.len() && x.iter().all(|(key, x)| y.get(key).is_some_and(|y| are_equal(x, y)))
        }
        _ => a == b && !is_closure(a),
    }
}

impl Call<'_> {
    pub(super) fn words(&self) -> Parsed<String> {
        let words: String = self.get(0)?;
        if words.trim().is_empty() { Err(format!("{} needs some words", self.name)) } else { Ok(words) }
    }

    pub(super) fn check(&mut self) -> Parsed<Check> {
        if self.name == "assert_layout" {
            return self.layout_options().map(Check::Layout);
        }
        let message = |index: usize| self.arguments.get(index).map(|_| self.get::<String>(index)).transpose();
        Ok(match (self.name, &self.arguments[0]) {
            ("assert", Value::Bool(holds)) => {
                Check::Fact { holds: *holds, message: message(1)?.unwrap_or_else(|| "the value is false".to_owned()) }
            }
            ("assert", first) if first.is_object() || STATES.iter().any(|key| self.options.has(key)) => self.state()?,
            ("assert", Value::String(_)) => Check::Words {
                words: self.words()?,
                within: self.options.take("within")?,
                fresh: self.options.flag("fresh")?,
            },
            ("assert", other) => {
                return Err(format!("assert takes words, a target, or true or false, not {}", written(other)));
            }
            ("assert_ai", _) => Check::Claim(self.words()?),
            ("assert_eq", actual) => {
                let differ = format!("{} is not {}", written(actual), written(&self.arguments[1]));
                Check::Fact {
                    holds: are_equal(actual, &self.arguments[1]),
                    message: message(2)?.map_or(differ.clone(), |it| format!("{it}: {differ}")),
                }
            }
            ("assert_not", _) => Check::NoWords {
                words: self.words()?,
                within: self.options.take("within")?,
                ocr: self.options.flag("ocr")?,
            },
            ("assert_url", _) => Check::Url(self.get(0)?),
            ("assert_request", _) => {
                let count = self.options.take::<u64>("count")?.map(|count| count as usize);
                Check::Request { pattern: self.get(0)?, json: self.options.take("json")?, count }
            }
            ("assert_consistent", _) => Check::Consistent(self.capture(0)?),
            _ => self.diff()?,
        })
    }

    fn state(&mut self) -> Parsed<Check> {
        let mut target: Target = Target::parse(&self.arguments[0], "assert's target")?;
        let options = &mut self.options;
        let mut expected = Expectation {
            text: options.take("text")?,
            contains: options.take("contains")?,
            matches: options.take("matches")?,
            value: options.take("value")?,
            count: options.take::<u64>("count")?.map(|count| count as usize),
            checked: options.take("checked")?,
            enabled: options.take("enabled")?,
            visible: options.take("visible")?,
        };
        if expected == Expectation::default() {
            expected.visible = Some(true);
        }
        if let Some(container) = options.take::<Target>("within")? {
            target = target.within(container);
        }
        Ok(Check::State { target, expected })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn equal_numbers_are_equal_but_text_is_not_a_number() {
        assert!(are_equal(&json!([{ "a": 1 }]), &json!([{ "a": 1.0 }])));
        assert!(!are_equal(&json!("1"), &json!(1)) && !are_equal(&json!(i64::MAX), &json!(i64::MAX - 1)));
    }
}
