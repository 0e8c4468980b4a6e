//! `calibrate`: running cases against the real back end, to bring their mocks up to date.

mod discretion;
mod drafts;
mod names;
mod note;
mod patch;
mod patterns;
mod proposals;
mod review;
mod rewriting;
mod shapes;
mod survey;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use tokio::runtime::Handle;
use truetap_driver::Platform;
use truetap_evidence::{CaseRecord, Reason, Verdict};
use truetap_report::{Files, RunResult};

use crate::{Plan, Problem, Request, RunOptions, run};
use discretion::Discretion;
use drafts::Drafts;
pub use note::{Note, NoteKind};
use review::{Reviewed, review};
pub(crate) use survey::Survey;
use survey::{Traffic, uses_by_site};

/// A corrected mock changes what the page does next, which may bring more to light.
const MOST_ROUNDS: usize = 3;

pub struct Calibration<'a> {
    pub request: &'a Request,
    pub platform: &'a dyn Platform,
    pub runtime: &'a Handle,
    /// Send mocked requests to the server even if they may change something.
    pub sends_writes: bool,
    /// Is told each round's number, from 1, and how many cases it runs.
    pub on_round: &'a dyn Fn(usize, usize),
}

pub struct Calibrated {
    /// By kind, then by place. Secrets are masked.
    pub notes: Vec<Note>,
    /// How many `mock` calls were reached.
    pub mocks: usize,
    drafts: Drafts,
    discretion: Discretion,
}

impl Calibration<'_> {
    /// Changes no file of the project. The last round's report is left in the output folder.
    pub fn run(&self, plan: &Plan, options: &RunOptions) -> Result<Calibrated, Problem> {
        let drafts = Drafts::new(plan.library.sources().clone());
        let mut found = Calibrated { notes: Vec::new(), mocks: 0, drafts, discretion: Discretion::default() };
        let mut plan = plan.narrowed(|case| plan.library.may_mock(&case.test, &plan.project.adapt_files));
        if plan.cases.is_empty() {
            return Err(no_mocks());
        }
        for round in 1..=MOST_ROUNDS {
            (self.on_round)(round, plan.cases.len());
            let survey = Survey::new(self.sends_writes, found.drafts.stand_ins());
            let mut options = RunOptions::new(options.out.clone(), options.cancelled.clone());
            options.survey = Some(&survey);
            let result = run(&plan, self.platform, &options, self.runtime, &mut [&mut Files::new(&options.out)])?;
            if *options.cancelled.borrow() {
                return Err(Problem::new("interrupted", "no file was changed"));
            }
            let traffic = survey.take();
            if round == 1 {
                require_findings(&result, &traffic)?;
            }
            found.discretion.learn(&plan.library.inputs.secrets, traffic.values().flatten());
            if !found.take_in(&result, &traffic, round) || round == MOST_ROUNDS {
                break;
            }
            let chosen: HashSet<_> = plan.cases.iter().map(|case| case.identity()).collect();
            let drafted = Plan::load_with(self.request, plan.project.clone(), found.drafts.pinned())?;
            plan = drafted.narrowed(|case| chosen.contains(&case.identity()));
        }
        let mut seen = BTreeSet::new();
        found.notes.iter_mut().for_each(|note| note.text = found.discretion.mask(&note.text));
        found.notes.retain(|note| seen.insert(note.clone()));
        found.notes.sort_by(|one, other| (one.kind, &one.file, one.line).cmp(&(other.kind, &other.file, other.line)));
        Ok(found)
    }
}

fn no_mocks() -> Problem {
    Problem::new("nothing to calibrate", "none of the chosen cases has a mock")
}

/// Refuses a run in which no mock was made, or nothing was heard from any server.
fn require_findings(result: &RunResult, traffic: &Traffic) -> Result<(), Problem> {
    let has_mocks = result.cases.iter().any(|case| !case.mocks.is_empty());
    let has_replies = traffic.values().flatten().any(|sounding| sounding.reply.is_some());
    match result.cases.iter().find(|case| !matches!(case.verdict, Verdict::Passed | Verdict::Uncertain)) {
        Some(case) if !has_mocks || !has_replies => Err(Problem {
            help: case.help.clone(),
            excerpt: case.excerpt.clone().map(Box::new),
            ..Problem::new(
                "no case got far enough",
                format!("{:?}: {}", case.name, case.message.as_deref().unwrap_or_default()),
            )
        }),
        _ if !has_mocks => Err(no_mocks()),
        _ => Ok(()),
    }
}

/// A case that stopped early has mocks that were not seen, and one that a change has spoiled must not go unnoticed.
fn note_on(case: &CaseRecord, has_changes: bool) -> Option<Note> {
    let (kind, outcome) = match (case.verdict, case.reason) {
        (Verdict::Passed | Verdict::Uncertain, _) => return None,
        (Verdict::Excluded, _) | (_, Some(Reason::Skipped)) => (NoteKind::Unchecked, "was not run"),
        _ if has_changes => (NoteKind::NeedsAPerson, "does not pass with the changes"),
        _ => (NoteKind::NeedsAPerson, "does not pass"),
    };
    let why = case.message.as_deref().and_then(|message| message.lines().next()).unwrap_or_default();
    let (file, line) = case.excerpt.as_ref().map_or((&case.file, case.line), |it| (&it.site.file, it.site.line));
    Some(Note { kind, file: file.clone(), line, text: format!("{:?} {outcome}: {why}", case.name) })
}

impl Calibrated {
    /// Drafts the changes that a round calls for, and returns whether there were any.
    fn take_in(&mut self, result: &RunResult, traffic: &Traffic, round: usize) -> bool {
        let (cases, mut reviewed) = (|| result.cases.iter().map(Arc::as_ref), Reviewed::default());
        let sites = uses_by_site(cases(), traffic);
        sites.iter().for_each(|(site, uses)| review(site, uses, &self.drafts, &self.discretion, &mut reviewed));
        let Reviewed { mut notes, proposals } = reviewed;
        let texts = proposals::settle(&proposals, &self.drafts, &mut notes);
        match notes.iter().find(|note| note.kind == NoteKind::Change) {
            None => notes.extend(cases().filter_map(|case| note_on(case, round > 1))),
            Some(change) if round == MOST_ROUNDS => {
                let text =
                    format!("round {round} still found changes, which were not tried; apply them and calibrate again");
                notes.push(Note { kind: NoteKind::NeedsAPerson, text, ..change.clone() });
            }
            Some(_) => {}
        }
        // Only the reasons for changes outlast their round.
        self.notes.retain(|note| note.kind == NoteKind::Change);
        self.notes.extend(notes.into_iter().map(|it| Note { line: self.drafts.saved_line(&it.file, it.line), ..it }));
        self.mocks = sites.len();
        texts.iter().for_each(|(file, text)| self.drafts.set(file, text.clone()));
        !texts.is_empty()
    }

    /// Each changed file with its unified diff, unless that would show a secret that is written in the file.
    pub fn diffs(&self) -> Vec<(&str, Option<String>)> {
        let changes = self.drafts.changes();
        changes.map(|(file, saved, draft)| (file, patch::unified_diff(file, &saved, draft, &self.discretion))).collect()
    }

    pub fn apply(&self) -> Result<(), Problem> {
        self.drafts.apply()
    }
}
