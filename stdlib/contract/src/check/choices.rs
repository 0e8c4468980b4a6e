//! `oneOf` and `anyOf`, and which branch to blame when none fits.

use std::cmp::Reverse;

use serde_json::Value;

use super::Checker;
use super::containers::MISSING;
use super::outcome::{Fault, Outcome, Problem};
use crate::kinds::Kinds;
use crate::mismatch::Path;
use crate::schema::{Choice, Discriminator, SchemaId};

impl<'a> Checker<'a> {
    pub(super) fn choice(&mut self, choice: &'a Choice, value: &'a Value, path: &Path) -> Outcome<'a> {
        if let Some(discriminator) = choice.discriminator.as_ref().filter(|_| value.is_object()) {
            let tag = value.get(&discriminator.property);
            if let Some(schema) = tag.and_then(|tag| tagged(discriminator, tag)) {
                return self.value(schema, value, path);
            } else if discriminator.is_complete {
                return bad_tag(discriminator, tag, path);
            }
        }
        self.any_of(&choice.branches, choice.is_one_of, value, path)
    }

    /// Fitting several branches of a `oneOf` is no mismatch: in real files they overlap, and real replies fit several.
    pub(super) fn any_of(
        &mut self,
        branches: &[SchemaId],
        is_one_of: bool,
        value: &'a Value,
        path: &Path,
    ) -> Outcome<'a> {
        let (mut fitting, mut failing) = (Vec::new(), Vec::new());
        for &branch in branches {
            let outcome = self.value(branch, value, path);
            if outcome.faults.is_empty() { &mut fitting } else { &mut failing }.push(outcome);
        }
        let overlap = is_one_of && fitting.len() > 1;
        match fitting.into_iter().min_by_key(|outcome| outcome.is_unsure) {
            Some(outcome) => Outcome { is_unsure: outcome.is_unsure || overlap, ..outcome },
            None => nearest(&failing, value, path),
        }
    }
}

fn tagged(discriminator: &Discriminator, tag: &Value) -> Option<SchemaId> {
    // A mapping's keys are text, even where the field is a number or a boolean.
    let spelled = (tag.is_number() || tag.is_boolean()).then(|| Value::from(tag.to_string()));
    let tag = spelled.as_ref().unwrap_or(tag);
    discriminator.tags.iter().find(|(known, _)| known == tag).map(|(_, schema)| *schema)
}

fn bad_tag<'a>(discriminator: &'a Discriminator, tag: Option<&'a Value>, path: &Path) -> Outcome<'a> {
    let known = discriminator.tags.iter().map(|(known, _)| known);
    let problem = tag.map_or_else(|| MISSING.into(), |tag| Problem::unlisted(tag, known));
    let mut outcome = Outcome::default();
    outcome.report(&Path::Field(path, &discriminator.property), problem);
    outcome
}

/// The faults of the branch that was most likely meant.
fn nearest<'a>(branches: &[Outcome<'a>], value: &'a Value, path: &Path) -> Outcome<'a> {
    let depth = path.depth();
    let of_right_kind: Vec<_> = branches.iter().filter(|branch| wanted_kinds(branch, depth).is_none()).collect();
    let distance = |branch: &&&Outcome| {
        let deepest = branch.faults.iter().map(|fault| fault.depth).max();
        (has_wrong_tag(branch, depth), Reverse(branch.known_fields), branch.faults.len(), Reverse(deepest))
    };
    let Some(&nearest) = of_right_kind.iter().min_by_key(distance) else {
        let wanted = branches.iter().filter_map(|branch| wanted_kinds(branch, depth)).collect();
        let mut outcome = Outcome::default();
        outcome.report(path, Problem::Kind { found: value, wanted });
        return outcome;
    };
    let mut outcome = nearest.clone();
    outcome.faults.iter_mut().for_each(|fault| list_all_values(fault, &of_right_kind));
    outcome
}

/// What a branch wants instead, if the value is not even of its kind.
fn wanted_kinds(branch: &Outcome, depth: usize) -> Option<Kinds> {
    branch.faults.iter().find_map(|fault| match fault.problem {
        Problem::Kind { wanted, .. } if fault.depth == depth => Some(wanted),
        _ => None,
    })
}

/// A field with just one allowed value is a discriminator in all but name.
fn has_wrong_tag(branch: &Outcome, depth: usize) -> bool {
    let is_tag = |problem: &Problem| matches!(problem, Problem::Unlisted { listed, .. } if listed.len() == 1);
    branch.faults.iter().any(|fault| fault.depth == depth + 1 && is_tag(&fault.problem))
}

/// Where every branch lists other values, one branch's list would be only part of the truth.
fn list_all_values<'a>(fault: &mut Fault<'a>, branches: &[&Outcome<'a>]) {
    let Problem::Unlisted { found, .. } = fault.problem else { return };
    let lists = branches.iter().map(|branch| {
        branch.faults.iter().find_map(|other| match &other.problem {
            Problem::Unlisted { listed, .. } if other.path == fault.path => Some(listed),
            _ => None,
        })
    });
    if let Some(lists) = lists.collect::<Option<Vec<_>>>() {
        fault.problem = Problem::unlisted(found, lists.into_iter().flatten().copied());
    }
}
