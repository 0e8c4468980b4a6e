//! Finding, in a script's own text, what a repair may change and what it may not.

use std::ops::Range;

use serde_json::Value;
use truetap_types::{Site, Target};

use super::literals::{Entry, Form, Notation, Obligation, Written, arguments_at, calls_in, obligations_in, offset_of};
use crate::Library;
use crate::arguments::Argument;
use crate::functions::{Kind, function};

/// Where a target is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TargetPlace {
    /// In bytes.
    pub span: Range<usize>,
    /// It is a key of a form's map, which can only be words. These are the others.
    pub other_keys: Option<Vec<String>>,
}

fn is_literal(written: &Written) -> bool {
    match &written.form {
        Form::Scalar(_) => true,
        Form::List(items) => items.iter().all(is_literal),
        Form::Map(entries) => entries.iter().all(|entry| is_literal(&entry.value)),
        Form::Variable(given) => is_literal(given),
        Form::Closure | Form::Computed => false,
    }
}

/// The literal that gives a step this target, which is as `Target` displays it. `None` if the script computes it.
pub fn place_of_target(text: &str, site: &Site, kind: &str, target: &str) -> Option<TargetPlace> {
    let arguments = arguments_at(text, offset_of(text, site)?)?;
    let first = arguments.first()?.resolved();
    let is_it =
        |it: &&Written| is_literal(it) && Target::parse(&it.value(), "").is_ok_and(|it| it.to_string() == target);
    let in_options = arguments.last()?.resolved().entry("on").map(|entry| entry.value.resolved());
    let whole = if kind == "swipe" { in_options } else { Some(first) }.filter(is_it);
    whole.map(|it| TargetPlace { span: it.span.clone(), other_keys: None }).or_else(|| {
        let entry =
            first.entries().iter().find(|it| kind == "fill" && Target::from(it.key.as_str()).to_string() == target)?;
        let others = first.entries().iter().filter(|it| it.key != entry.key).map(|it| it.key.clone());
        Some(TargetPlace { span: entry.key_span.clone(), other_keys: Some(others.collect()) })
    })
}

impl TargetPlace {
    /// The source for a target in this place, if it can stand there.
    pub fn spell(&self, target: &Target) -> Option<String> {
        match (target, &self.other_keys) {
            (Target::Words(words), Some(others)) if others.contains(words) => None,
            (Target::Words(words), _) => Some(Notation::Rhai.value(&Value::from(words.as_str()))),
            (Target::Query(_), None) => Some(target.to_string()).filter(|source| Notation::Rhai.is_valid(source)),
            (Target::Query(_), Some(_)) => None,
        }
    }
}

impl Library {
    /// Each region that a file declares with a literal name, and the entries of its `words`.
    pub fn region_words_in(&self, file: &str, text: &str) -> Vec<(String, Vec<Entry>)> {
        let aliases = self.aliases_for(Some(file));
        let declared = calls_in(text, &|name| aliases.meaning(name) == "region").into_iter().filter_map(|name| {
            let [name, details] = &arguments_at(text, name)?[..] else { return None };
            let words = details.resolved().entry("words")?.value.resolved().entries().to_vec();
            Some((name.resolved().scalar()?.as_str()?.to_owned(), words))
        });
        declared.collect()
    }

    /// A file's assertions, and its calls that may lead to some. `text` is any version of it.
    pub fn obligations_in(&self, file: &str, text: &str) -> Vec<Obligation> {
        let aliases = self.aliases_for(Some(file));
        obligations_in(text, &|name| {
            let meant = aliases.meaning(name);
            matches!(meant, "wait_for" | "call") || function(meant).is_some_and(|it| it.kind == Kind::Assertion)
        })
    }
}
