//! The rules for numbers, text and sizes.

use serde_json::{Number, Value};

use super::equality::compare;
use super::outcome::Outcome;
use crate::mismatch::{Path, is_quotable};
use crate::schema::{Bound, NumberRules, Schema, Size, TextRules};

pub(super) fn check(schema: &Schema, value: &Value, path: &Path, outcome: &mut Outcome) {
    match (value, &schema.number, &schema.text) {
        (Value::Number(number), Some(rules), _) => check_number(rules, number, path, outcome),
        (Value::String(text), _, Some(rules)) => check_text(rules, text, path, outcome),
        _ => {}
    }
}

fn check_number(rules: &NumberRules, number: &Number, path: &Path, outcome: &mut Outcome) {
    for (bound, limit) in &rules.bounds {
        let order = compare(number, limit);
        let (holds, words) = match bound {
            Bound::AtLeast => (order.is_ge(), "at least"),
            Bound::Above => (order.is_gt(), "more than"),
            Bound::AtMost => (order.is_le(), "at most"),
            Bound::Below => (order.is_lt(), "less than"),
        };
        if !holds {
            outcome.report(path, format!("is {number}, but the contract has {words} {limit}"));
        }
    }
    if let Some(step) = rules.multiple_of.as_ref().filter(|step| !is_multiple(number, step)) {
        outcome.report(path, format!("is {number}, but the contract has a multiple of {step}"));
    }
}

fn is_multiple(number: &Number, step: &Number) -> bool {
    if let (Some(number), Some(step)) = (number.as_i128(), step.as_i128()) {
        return number % step == 0;
    }
    // In floats, 19.99 / 0.01 is not quite whole.
    number
        .as_f64()
        .zip(step.as_f64())
        .map(|(number, step)| number / step)
        .is_none_or(|times| times.is_infinite() || (times - times.round()).abs() <= times.abs() * 4.0 * f64::EPSILON)
}

fn check_text(rules: &TextRules, text: &str, path: &Path, outcome: &mut Outcome) {
    check_size(&rules.size, text.chars().count(), "character", path, outcome);
    let Some(pattern) = &rules.pattern else { return };
    match pattern.matches(text) {
        Some(true) => {}
        Some(false) if is_quotable(&pattern.source) => {
            outcome.report(path, format!("does not match the contract's pattern `{}`", pattern.source));
        }
        Some(false) => outcome.report(path, "does not match the contract's pattern"),
        None => outcome.is_unsure = true,
    }
}

pub(super) fn check_size(size: &Size, count: usize, unit: &str, path: &Path, outcome: &mut Outcome) {
    let (words, limit) = match count {
        _ if count < size.min => ("at least", size.min),
        _ if count > size.max => ("at most", size.max),
        _ => return,
    };
    let plural = if count == 1 { "" } else { "s" };
    outcome.report(path, format!("has {count} {unit}{plural}, but the contract has {words} {limit}"));
}
