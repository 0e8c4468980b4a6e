//! Finding, in a script's own text, what a repair may change and what it may not.

use std::ops::Range;

use serde_json::Value;
use truetap_types::{Site, Target};

use super::literals::{
    Entry, Form, Notation, Obligation, Written, arguments_at, calls_in, has_comment, obligations_in, offset_of,
    texts_in,
};
use crate::Library;
use crate::arguments::Argument;
use crate::functions::{Kind, function};

/// Where a target is written.
#[derive(Debug, Clone, PartialEq)]
pub struct TargetPlace {
    /// In bytes.
    span: Range<usize>,
    /// For a map: the place of its `text`, and all that it says.
    text: Option<(Range<usize>, Target)>,
    has_comment: bool,
    /// It is a key of a form's map, which can only be words. These are the others.
    other_keys: Option<Vec<String>>,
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
    let place = |it: &Written| TargetPlace {
        span: it.span.clone(),
        text: it
            .entry("text")
            .map(|entry| entry.value.resolved().span.clone())
            .zip(Target::parse(&it.value(), "").ok()),
        has_comment: has_comment(&text[it.span.clone()]),
        other_keys: None,
    };
    whole.map(place).or_else(|| {
        let entry =
            first.entries().iter().find(|it| kind == "fill" && Target::from(it.key.as_str()).to_string() == target)?;
        let others = first.entries().iter().filter(|it| it.key != entry.key).map(|it| it.key.clone());
        Some(TargetPlace {
            span: entry.key_span.clone(),
            text: None,
            has_comment: false,
            other_keys: Some(others.collect()),
        })
    })
}

impl TargetPlace {
    /// What to replace, and the source to put there, if this target can stand here and lose no comment.
    pub fn edit_for(&self, target: &Target) -> Option<(Range<usize>, String)> {
        if let (Some((span, Target::Query(old))), Target::Query(new)) = (&self.text, target) {
            let mut reworded = old.clone();
            reworded.text = new.text.clone();
            if let Some(words) = new.text.as_deref().filter(|_| reworded == *new) {
                return Some((span.clone(), Notation::Rhai.value(&words.into())));
            }
        }
        Some((self.span.clone(), self.spell(target).filter(|_| !self.has_comment)?))
    }

    fn spell(&self, target: &Target) -> Option<String> {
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

    /// The texts that a file asserts to be absent, or that decide whether it asserts something, each with its line.
    /// If what they name is renamed, nothing fails.
    pub fn quiet_texts_in(&self, file: &str, text: &str) -> Vec<(String, usize)> {
        let aliases = self.aliases_for(Some(file));
        let is_quiet = |term: &&String| {
            term.split(' ').any(|it| matches!(aliases.meaning(it), "assert_not" | "visible" | "count" | "texts"))
        };
        let is_source = |term: &&String| term.split(' ').nth(1) == Some("=");
        let mut quiet = Vec::new();
        for Obligation { terms, line, .. } in self.obligations_in(file, text) {
            let bearing =
                terms.iter().filter(|it| is_quiet(it) || (is_source(it) && terms.iter().any(|it| is_quiet(&it))));
            quiet.extend(bearing.flat_map(|term| texts_in(term)).map(|text| (text, line)));
        }
        quiet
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
