//! The rules for lists and objects.

use serde_json::{Map, Value};

use super::outcome::Outcome;
use super::scalars::check_size;
use super::{Checker, equality};
use crate::limits::MAX_MISMATCHES;
use crate::mismatch::Path;
use crate::schema::{ListRules, ObjectRules, SchemaId};

pub(super) const MISSING: &str = "is missing, but the contract requires it";

impl<'a> Checker<'a> {
    pub(super) fn list(&mut self, rules: &ListRules, items: &'a [Value], path: &Path, outcome: &mut Outcome<'a>) {
        check_size(&rules.size, items.len(), "item", path, outcome);
        if let Some((first, again)) = rules.is_unique.then(|| equality::first_repeat(items)).flatten() {
            outcome
                .report(&Path::Item(path, again), format!("repeats item {first}, but the contract has unique items"));
        }
        let schemas = rules.prefix.iter().chain(rules.rest.iter().cycle());
        for (index, (item, &schema)) in items.iter().zip(schemas).enumerate() {
            if outcome.is_full() {
                break;
            }
            outcome.join_inner(self.value(schema, item, &Path::Item(path, index)));
        }
    }

    pub(super) fn object(
        &mut self,
        rules: &ObjectRules,
        members: &'a Map<String, Value>,
        path: &Path,
        outcome: &mut Outcome<'a>,
    ) {
        check_size(&rules.size, members.len(), "field", path, outcome);
        for name in rules.required.iter().filter(|name| !members.contains_key(*name)).take(MAX_MISMATCHES) {
            outcome.report(&Path::Field(path, name), MISSING);
        }
        for (key, member) in members {
            let is_declared = rules.properties.contains_key(key);
            outcome.known_fields += usize::from(is_declared);
            let path = if is_declared { Path::Field(path, key) } else { Path::Key(path, key) };
            let (schemas, is_unsure) = schemas_for(rules, key);
            outcome.is_unsure |= is_unsure;
            for schema in schemas {
                outcome.join_inner(self.value(schema, member, &path));
            }
        }
    }
}

/// The schemas that apply to a key, and whether a pattern that can't be checked may add to them.
fn schemas_for(rules: &ObjectRules, key: &str) -> (Vec<SchemaId>, bool) {
    let (mut schemas, mut is_unsure) = (Vec::from_iter(rules.properties.get(key).copied()), false);
    for (pattern, schema) in &rules.patterns {
        match pattern.matches(key) {
            Some(matches) => schemas.extend(matches.then_some(schema)),
            None => is_unsure = true,
        }
    }
    if schemas.is_empty() && !is_unsure {
        schemas.extend(rules.additional);
    }
    (schemas, is_unsure)
}
