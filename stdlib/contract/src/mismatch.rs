//! A mismatch, and the paths and values in its words.

use std::borrow::Borrow;
use std::fmt;

use serde_json::Value;

use crate::kinds::Kinds;

/// A longer value may be a secret. It is left out, because part of a secret could not be masked.
const MAX_QUOTED_CHARS: usize = 40;

/// One place where a reply contradicts its contract.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mismatch {
    /// Such as `$.products[0].price`.
    pub path: String,
    /// Such as `is text, but the contract has a number`.
    pub problem: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.path, self.problem)
    }
}

/// The way to a value, spelled out only if something is wrong there.
#[derive(Clone, Copy)]
pub(crate) enum Path<'a> {
    Root,
    Item(&'a Path<'a>, usize),
    /// A name that an OpenAPI file declares.
    Field(&'a Path<'a>, &'a str),
    /// A key from a reply, which may be a secret like any value.
    Key(&'a Path<'a>, &'a str),
}

impl Path<'_> {
    pub(crate) fn depth(&self) -> usize {
        match self {
            Self::Root => 0,
            Self::Item(parent, _) | Self::Field(parent, _) | Self::Key(parent, _) => parent.depth() + 1,
        }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Root => formatter.write_str("$"),
            Self::Item(parent, index) => write!(formatter, "{parent}[{index}]"),
            Self::Key(parent, key) if !is_quotable(key) => write!(formatter, "{parent}[…]"),
            Self::Field(parent, key) | Self::Key(parent, key) if is_identifier(key) => {
                write!(formatter, "{parent}.{key}")
            }
            Self::Field(parent, key) | Self::Key(parent, key) => write!(formatter, "{parent}[{}]", Value::from(key)),
        }
    }
}

fn is_identifier(key: &str) -> bool {
    key.starts_with(|first: char| !first.is_numeric()) && key.chars().all(|next| next.is_alphanumeric() || next == '_')
}

pub(crate) fn is_quotable(text: &str) -> bool {
    text.chars().nth(MAX_QUOTED_CHARS).is_none()
}

/// A short scalar, as JSON.
pub(crate) fn quoted(value: &Value) -> Option<String> {
    match value {
        Value::Array(_) | Value::Object(_) => None,
        Value::String(text) if !is_quotable(text) => None,
        _ => Some(value.to_string()),
    }
}

pub(crate) fn quoted_or_kind(value: &Value) -> String {
    quoted(value).unwrap_or_else(|| Kinds::of(value).to_string())
}

/// Such as `a, b or c`.
pub(crate) fn either(choices: &[impl Borrow<str>]) -> String {
    match choices {
        [first @ .., last] if !first.is_empty() => format!("{} or {}", first.join(", "), last.borrow()),
        _ => choices.concat(),
    }
}
