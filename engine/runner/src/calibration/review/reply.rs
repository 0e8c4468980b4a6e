//! A mock's answers, beside the server's replies to the same requests.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use truetap_bindings::literals::Form;
use truetap_driver::Reply;
use truetap_steps::Sounding;

use super::{Review, Reviewed, json_in};
use crate::calibration::note::NoteKind::{self, NeedsAPerson, Unchecked};
use crate::calibration::proposals::Proposal;
use crate::calibration::rewriting::{could_give, edits_for};
use crate::calibration::shapes::{Change, Shape, fit};

const FIRST_ERROR: u16 = 400;

/// The bodies of the replies of this status, or else of its class.
fn samples_for(status: u16, soundings: &[&Sounding]) -> Vec<Value> {
    let bodies = |is_wanted: &dyn Fn(u16) -> bool| -> Vec<Value> {
        let replies = soundings.iter().filter_map(|it| it.reply.as_ref());
        replies.filter(|reply| is_wanted(reply.status)).filter_map(|reply| json_in(&reply.body)).collect()
    };
    let same = bodies(&|real| real == status);
    if same.is_empty() { bodies(&|real| real / 100 == status / 100) } else { same }
}

/// Many servers answer 200, and say in the body that it went wrong.
fn tells_of_failure(body: &Value) -> bool {
    let says_something =
        |it: &Value| it.as_str().is_some_and(|text| !text.is_empty()) || it.is_object() || it.get(0).is_some();
    ["ok", "success"].iter().any(|key| body[key] == false)
        || ["error", "errors"].iter().any(|key| says_something(&body[key]))
}

/// Why an answer has no real JSON to be compared with.
fn lack_of_samples(status: u16, soundings: &[&Sounding]) -> (NoteKind, String) {
    match soundings.iter().find_map(|it| it.reply.as_ref()).map(|reply| reply.status) {
        Some(real) if status >= FIRST_ERROR => {
            (Unchecked, format!("its {status} stays as it is; the server answered {real}"))
        }
        _ if status >= FIRST_ERROR => (Unchecked, format!("its {status} stays as it is")),
        _ if soundings.iter().all(|it| it.is_withheld) => {
            (Unchecked, "it answers a write, which only --allow-writes sends to the server".to_owned())
        }
        None => (NeedsAPerson, "no reply came from the server".to_owned()),
        Some(real) if real / 100 == status / 100 => (NeedsAPerson, format!("the server's {real} is not JSON")),
        Some(real) => (NeedsAPerson, format!("it answers {status}, but the server answered {real}")),
    }
}

impl Review<'_> {
    pub(super) fn check_replies(&self, found: &mut Reviewed) {
        let mut by_pattern: BTreeMap<&str, Vec<&Sounding>> = BTreeMap::new();
        self.uses.iter().for_each(|it| by_pattern.entry(&it.record.pattern).or_default().extend(it.answered()));
        for (pattern, soundings) in by_pattern {
            let answers = soundings.iter().filter_map(|it| it.answer.as_ref());
            let answers: BTreeSet<(u16, &[u8])> =
                answers.map(|Reply { status, body, .. }| (*status, &**body)).collect();
            for (status, answer) in answers.into_iter().filter_map(|(status, body)| Some((status, json_in(body)?))) {
                let samples = samples_for(status, &soundings);
                let is_alike =
                    |sample: &&Value| status >= FIRST_ERROR || tells_of_failure(sample) == tells_of_failure(&answer);
                let alike: Vec<_> = samples.iter().filter(is_alike).collect();
                match Shape::of(alike) {
                    Some(shape) => self.check_answer(pattern, &answer, &shape, found),
                    None if !samples.is_empty() => {
                        let (kind, text) = match tells_of_failure(&answer) {
                            true => (Unchecked, "its failure stays as it is; the server told of a success"),
                            false => (NeedsAPerson, "it tells of a success, but the server told of a failure"),
                        };
                        found.notes.push(self.note(kind, pattern, text));
                    }
                    None => {
                        let (kind, text) = lack_of_samples(status, &soundings);
                        found.notes.push(self.note(kind, pattern, text));
                    }
                }
            }
            self.check_merge_patch(pattern, &soundings, found);
        }
    }

    fn check_answer(&self, pattern: &str, answer: &Value, shape: &Shape, found: &mut Reviewed) {
        let (fitted, changes) = fit(answer, shape, self.discretion);
        let (doubts, changes): (Vec<Change>, Vec<Change>) = changes.into_iter().partition(Change::is_doubt);
        found.notes.extend(doubts.iter().map(|doubt| self.note(NeedsAPerson, pattern, doubt)));
        let body = self.body().filter(|body| could_give(&body.written, answer));
        let edits = body.as_ref().and_then(|it| edits_for(&it.text, it.notation, &it.written, &fitted));
        if let Some((body, edits)) = body.zip(edits) {
            let reasons = changes.iter().map(|change| self.note(NoteKind::Change, pattern, change)).collect();
            return found.proposals.push(Proposal { file: body.file, notation: body.notation, edits, reasons });
        }
        let why = match self.reply.as_ref().map(|reply| &reply.written.resolved().form) {
            Some(Form::Closure) => "a closure makes the reply",
            _ if self.reply_key("body").is_some() => "the reply is written as text",
            _ => "the reply is computed",
        };
        found.notes.extend(changes.iter().map(|it| self.note(NeedsAPerson, pattern, format!("{it}, but {why}"))));
    }

    /// A `patch` names only some fields, and may add its own. It is stale only if one that it names has changed.
    fn check_merge_patch(&self, pattern: &str, soundings: &[&Sounding], found: &mut Reviewed) {
        let Some(patch) = self.reply_key("patch").map(|patch| patch.value()) else { return };
        let samples = samples_for(200, soundings);
        let changes = Shape::of(samples.iter().collect()).map(|shape| fit(&patch, &shape, self.discretion).1);
        let is_stale =
            |it: &Change| matches!(it, Change::Moved { .. } | Change::Converted(..) | Change::Inconvertible(..));
        let stale = changes.into_iter().flatten().filter(is_stale);
        found
            .notes
            .extend(stale.map(|it| self.note(NeedsAPerson, pattern, format!("its `patch` is out of date: {it}"))));
    }
}
