//! A reply against a schema.

mod choices;
mod containers;
mod equality;
mod outcome;
mod scalars;

use std::collections::HashMap;

use outcome::{Outcome, Problem};
use serde_json::Value;

use crate::kinds::Kinds;
use crate::limits::{MAX_CHECK_DEPTH, MAX_CHECK_STEPS};
use crate::mismatch::{Mismatch, Path};
use crate::schema::{Condition, Schema, SchemaId};

/// The reply may conform to any of `alternatives`.
pub(crate) fn check(schemas: &[Schema], alternatives: &[SchemaId], reply: &Value) -> Vec<Mismatch> {
    let mut checker = Checker { schemas, remembered: HashMap::new(), depth: 0, steps: 0 };
    checker.any_of(alternatives, false, reply, &Path::Root).into_mismatches()
}

struct Checker<'a> {
    schemas: &'a [Schema],
    /// By schema and the value's address. Without it, schemas that fork and meet again take exponential time.
    remembered: HashMap<(SchemaId, *const Value), Outcome<'a>>,
    depth: usize,
    steps: usize,
}

impl<'a> Checker<'a> {
    fn value(&mut self, id: SchemaId, value: &'a Value, path: &Path) -> Outcome<'a> {
        if self.depth == MAX_CHECK_DEPTH || self.steps == MAX_CHECK_STEPS {
            return Outcome::unsure();
        }
        self.steps += 1;
        let (schema, key) = (&self.schemas[id], (id, std::ptr::from_ref(value)));
        if let Some(outcome) = schema.is_shared.then(|| self.remembered.get(&key)).flatten() {
            return outcome.clone();
        }
        let mut outcome = Outcome { is_unsure: schema.is_partial, ..Outcome::default() };
        self.depth += 1;
        self.apply(schema, value, path, &mut outcome);
        self.depth -= 1;
        if schema.is_shared {
            self.remembered.insert(key, outcome.clone());
        }
        outcome
    }

    fn apply(&mut self, schema: &'a Schema, value: &'a Value, path: &Path, outcome: &mut Outcome<'a>) {
        if value.is_null() && schema.is_nullable {
            return;
        }
        if let Some(problem) = outright_problem(schema, value) {
            return outcome.report(path, problem);
        }
        scalars::check(schema, value, path, outcome);
        match (value, &schema.list, &schema.object) {
            (Value::Array(items), Some(rules), _) => self.list(rules, items, path, outcome),
            (Value::Object(members), _, Some(rules)) => self.object(rules, members, path, outcome),
            _ => {}
        }
        for &part in &schema.all_of {
            outcome.join(self.value(part, value, path));
        }
        for choice in &schema.choices {
            outcome.join(self.choice(choice, value, path));
        }
        if let Some(excluded) = schema.not {
            match self.conforms(excluded, value, path) {
                Some(true) => outcome.report(path, "is what the contract rules out with `not`"),
                Some(false) => {}
                None => outcome.is_unsure = true,
            }
        }
        if let Some(condition) = &schema.condition {
            outcome.join(self.condition(condition, value, path));
        }
    }

    fn condition(&mut self, condition: &Condition, value: &'a Value, path: &Path) -> Outcome<'a> {
        let Some(holds) = self.conforms(condition.test, value, path) else { return Outcome::unsure() };
        let consequence = if holds { condition.then } else { condition.otherwise };
        consequence.map(|schema| self.value(schema, value, path)).unwrap_or_default()
    }

    /// None if that can't be told.
    fn conforms(&mut self, id: SchemaId, value: &'a Value, path: &Path) -> Option<bool> {
        let outcome = self.value(id, value, path);
        if outcome.faults.is_empty() { (!outcome.is_unsure).then_some(true) } else { Some(false) }
    }
}

/// A problem after which any other would be noise.
fn outright_problem<'a>(schema: &'a Schema, found: &'a Value) -> Option<Problem<'a>> {
    if schema.admits_nothing {
        return Some("is not allowed by the contract".into());
    }
    if let Some(kinds) = schema.kinds.filter(|kinds| !kinds.admits(found)) {
        return Some(Problem::Kind { found, wanted: if schema.is_nullable { kinds | Kinds::NULL } else { kinds } });
    }
    let listed = schema.listed.as_ref()?;
    (!listed.iter().any(|value| equality::same(value, found))).then(|| Problem::unlisted(found, listed))
}
