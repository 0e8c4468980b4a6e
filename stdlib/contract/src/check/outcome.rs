//! What comes of holding one value to one schema.

use serde_json::Value;

use crate::kinds::Kinds;
use crate::limits::MAX_MISMATCHES;
use crate::mismatch::{Mismatch, Path, either, quoted};

/// A message spells out no more of the values that a contract lists.
const MAX_NAMED_VALUES: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Outcome<'a> {
    pub(super) faults: Vec<Fault<'a>>,
    /// Something went unchecked, so having no faults does not prove that the value conforms.
    pub(super) is_unsure: bool,
    /// How many of the value's own fields the schema names, which tells what branch was meant.
    pub(super) known_fields: usize,
}

#[derive(Clone)]
pub(super) struct Fault<'a> {
    pub(super) path: String,
    pub(super) depth: usize,
    pub(super) problem: Problem<'a>,
}

/// The first two keep their parts, so that the branches of a choice can be told as one.
#[derive(Clone)]
pub(super) enum Problem<'a> {
    Kind { found: &'a Value, wanted: Kinds },
    Unlisted { found: &'a Value, listed: Vec<&'a Value> },
    Other(String),
}

impl<'a> Outcome<'a> {
    pub(super) fn unsure() -> Self {
        Self { is_unsure: true, ..Self::default() }
    }

    pub(super) fn is_full(&self) -> bool {
        self.faults.len() == MAX_MISMATCHES
    }

    pub(super) fn report(&mut self, path: &Path, problem: impl Into<Problem<'a>>) {
        self.add(Fault { path: path.to_string(), depth: path.depth(), problem: problem.into() });
    }

    /// Takes in what another schema made of the same value.
    pub(super) fn join(&mut self, other: Self) {
        self.known_fields = self.known_fields.saturating_add(other.known_fields);
        self.join_inner(other);
    }

    /// Takes in the outcome of an item or a field.
    pub(super) fn join_inner(&mut self, inner: Self) {
        self.is_unsure |= inner.is_unsure;
        inner.faults.into_iter().for_each(|fault| self.add(fault));
    }

    fn add(&mut self, fault: Fault<'a>) {
        let is_same = |known: &Fault| known.path == fault.path && known.problem.words() == fault.problem.words();
        if !self.is_full() && !self.faults.iter().any(is_same) {
            self.faults.push(fault);
        }
    }

    pub(super) fn into_mismatches(self) -> Vec<Mismatch> {
        self.faults.into_iter().map(|fault| Mismatch { problem: fault.problem.words(), path: fault.path }).collect()
    }
}

impl<'a> Problem<'a> {
    pub(super) fn unlisted(found: &'a Value, values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut listed = Vec::new();
        for value in values {
            if listed.len() > MAX_NAMED_VALUES {
                break;
            } else if !listed.contains(&value) {
                listed.push(value);
            }
        }
        Self::Unlisted { found, listed }
    }

    fn words(&self) -> String {
        match self {
            Self::Kind { found, wanted } => wanted.refusal(found),
            Self::Unlisted { found, listed } => {
                let named: Option<Vec<_>> = listed.iter().map(|value| quoted(value)).collect();
                let named = named.filter(|named| (1..=MAX_NAMED_VALUES).contains(&named.len()));
                match (quoted(found), named) {
                    (Some(found), Some(named)) => format!("is {found}, but the contract has {}", either(&named)),
                    (Some(found), None) => format!("is {found}, which the contract does not list"),
                    (None, Some(named)) => format!("is not what the contract has: {}", either(&named)),
                    (None, None) => "is a value that the contract does not list".into(),
                }
            }
            Self::Other(words) => words.clone(),
        }
    }
}

impl From<String> for Problem<'_> {
    fn from(words: String) -> Self {
        Self::Other(words)
    }
}

impl From<&str> for Problem<'_> {
    fn from(words: &str) -> Self {
        Self::Other(words.into())
    }
}
