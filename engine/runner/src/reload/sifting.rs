//! Finding which of the changed files must stay at their last good version for the others to apply.

use std::sync::Arc;

use super::edits::{Files, bytes_of, edits};
use crate::{Plan, Problem, Project, Request};

pub(super) struct Sifted {
    /// `None` if nothing loads, whatever is held back.
    pub plan: Option<Plan>,
    pub kept: Vec<String>,
    pub problems: Vec<Problem>,
    /// What the attempts read or looked for, including files that only a refused version names.
    pub wanted: Files,
}

pub(super) struct Sieve<'a> {
    request: &'a Request,
    /// The scripts that are on disk now.
    project: &'a Project,
    in_use: &'a Plan,
    good: Files,
    wanted: Files,
}

struct Attempt {
    plan: Option<Plan>,
    /// The problems that make it worse than the version in use.
    setbacks: Vec<Problem>,
}

fn problems_of(plan: &Plan) -> impl Iterator<Item = &Problem> {
    plan.problems.iter().chain(&plan.module_problems)
}

/// Those of the suspects that the problems name; if they name none, it may be any.
fn blamed(suspects: Vec<String>, problems: &[Problem]) -> Vec<String> {
    let (named, others): (Vec<String>, Vec<String>) =
        suspects.into_iter().partition(|file| problems.iter().any(|problem| problem.files.contains(file)));
    if named.is_empty() { others } else { named }
}

fn add_once(told: &mut Vec<Problem>, problems: impl IntoIterator<Item = Problem>) {
    for problem in problems {
        if !told.iter().any(|earlier| earlier.is_same_mistake(&problem)) {
            told.push(problem);
        }
    }
}

impl<'a> Sieve<'a> {
    pub fn new(request: &'a Request, project: &'a Project, in_use: &'a Plan) -> Sieve<'a> {
        Sieve { request, project, in_use, good: in_use.library.sources().files(), wanted: Files::new() }
    }

    pub fn sift(mut self, disk: &Files) -> Sifted {
        let changed: Vec<String> = edits(&self.good, disk).into_iter().map(|(file, _)| file).collect();
        let (mut kept, mut problems) = (Vec::new(), Vec::new());
        let mut attempt = self.load_keeping(&kept);
        while !attempt.setbacks.is_empty() {
            let suspects = changed.iter().filter(|file| !kept.contains(*file)).cloned().collect();
            let held_back = blamed(suspects, &attempt.setbacks);
            add_once(&mut problems, attempt.setbacks.clone());
            if held_back.is_empty() {
                break;
            }
            kept.extend(held_back);
            attempt = self.load_keeping(&kept);
        }
        let plan = self.release_bystanders(&mut kept).or(attempt.plan);
        add_once(&mut problems, plan.iter().flat_map(problems_of).filter(|it| !self.was_known(it)).cloned());
        Sifted { plan, kept, problems, wanted: self.wanted }
    }

    /// A problem also names the sound files that use a broken one. Returns the plan with any that could be let go.
    fn release_bystanders(&mut self, kept: &mut Vec<String>) -> Option<Plan> {
        let mut best = None;
        for file in kept.clone() {
            let others: Vec<String> = kept.iter().filter(|other| **other != file).cloned().collect();
            if others.is_empty() {
                break;
            }
            let attempt = self.load_keeping(&others);
            if attempt.setbacks.is_empty() {
                (*kept, best) = (others, attempt.plan);
            }
        }
        best
    }

    fn load_keeping(&mut self, kept: &[String]) -> Attempt {
        // The last good version of a new file is an empty one.
        let last_good = |file: &String| self.good.get(file).cloned().unwrap_or(Ok(Arc::default()));
        let pinned = kept.iter().map(|file| (file.clone(), last_good(file))).collect();
        match Plan::load_with(self.request, self.project.with_deleted(&self.in_use.project, kept), pinned) {
            Ok(plan) => {
                self.wanted.extend(plan.library.sources().files());
                let setbacks = problems_of(&plan).filter(|problem| self.is_setback(problem)).cloned().collect();
                Attempt { plan: Some(plan), setbacks }
            }
            Err(problem) => Attempt { plan: None, setbacks: vec![problem] },
        }
    }

    fn was_known(&self, problem: &Problem) -> bool {
        problems_of(self.in_use).any(|known| known.title == problem.title && known.is_same_mistake(problem))
    }

    fn is_setback(&self, problem: &Problem) -> bool {
        !self.was_known(problem) && problem.files.iter().any(|file| self.has_better_version(file, problem))
    }

    /// A file that was as broken before has no good version to stay at. Nor has a new one, but in `adapt/` that
    /// is left out, since its mistakes can take down names that other files declare.
    fn has_better_version(&self, file: &String, problem: &Problem) -> bool {
        if bytes_of(&self.good, file).is_none() {
            return self.project.adapt_files.contains(file);
        }
        let is_as_bad = |known: &Problem| known.files.contains(file) && (known.stops_file || !problem.stops_file);
        !problems_of(self.in_use).any(is_as_bad)
    }
}
