//! From one version of a project to the next. A file whose change breaks something keeps its last good version.

use std::collections::BTreeMap;
use std::sync::Arc;

use truetap_bindings::{Content, Sources};

use crate::{Plan, Problem, Project, Request};

/// Above the limit of any file that a plan reads.
const LARGEST_COMPARED: u64 = 64 << 20;

type Files = BTreeMap<String, Content>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    Saved,
    Emptied,
    Deleted,
}

/// What became of the changes on disk.
#[derive(Debug, Clone, Default)]
pub struct Reload {
    pub applied: Vec<(String, Edit)>,
    /// The files that go on in their last good version, and why.
    pub kept: Vec<String>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
}

pub(super) struct Versions {
    request: Request,
    pub plan: Arc<Plan>,
    /// The disk as it was at the last look, whether or not that was applied.
    seen: Files,
    pub kept: Vec<String>,
}

fn is_blank(content: &Content) -> bool {
    content.as_ref().is_ok_and(|bytes| bytes.trim_ascii().is_empty())
}

/// The files that differ, with how.
fn edits(old: &Files, new: &Files) -> Vec<(String, Edit)> {
    let names: std::collections::BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let bytes = |files: &Files, name: &String| files.get(name).and_then(|content| content.clone().ok());
    let edit = |name: &String| match new.get(name) {
        Some(content) if is_blank(content) => Edit::Emptied,
        Some(Ok(_)) => Edit::Saved,
        _ => Edit::Deleted,
    };
    names
        .into_iter()
        .filter(|name| bytes(old, name) != bytes(new, name))
        .map(|name| (name.clone(), edit(name)))
        .collect()
}

impl Versions {
    pub fn new(request: Request, plan: Plan) -> Versions {
        Versions { request, seen: plan.library.sources().files(), plan: Arc::new(plan), kept: Vec::new() }
    }

    /// Every file that matters or has mattered.
    pub fn known_files(&self) -> impl Iterator<Item = &String> {
        self.seen.keys()
    }

    fn read_disk(&self, project: &Project) -> Files {
        let sources = Sources::new(project.root.clone(), Files::new());
        project.scripts().chain(self.seen.keys()).for_each(|file| drop(sources.bytes(file, LARGEST_COMPARED)));
        sources.files()
    }

    /// Whether a file has just gone or been emptied, as it may be for a moment in the middle of a save.
    pub fn may_be_half_saved(&self) -> bool {
        edits(&self.seen, &self.read_disk(&self.plan.project)).iter().any(|(_, edit)| *edit != Edit::Saved)
    }

    /// `None` if the disk is as it was.
    pub fn advance(&mut self) -> Option<Reload> {
        let project = self.request.project.rescanned();
        let disk = self.read_disk(&project);
        if edits(&self.seen, &disk).is_empty() {
            return None;
        }
        let good = self.plan.library.sources().files();
        let mut reload = Reload::default();
        let next = self.load_what_works(&project, &good, &disk, &mut reload);
        let is_listed = |file: &String| self.plan.project.scripts().any(|listed| listed == file);
        let taken = next.as_ref().map_or_else(|| good.clone(), |plan| plan.library.sources().files());
        // A data file that no test names any more has not been deleted.
        let is_news =
            |(file, edit): &(String, Edit)| *edit != Edit::Deleted || taken.contains_key(file) || is_listed(file);
        reload.applied =
            edits(&good, &taken).into_iter().filter(|edit| is_news(edit) && !reload.kept.contains(&edit.0)).collect();

        let on_disk = |file: &String| disk.get(file).filter(|_| reload.kept.contains(file)).cloned();
        self.seen =
            taken.iter().map(|(file, content)| (file.clone(), on_disk(file).unwrap_or(content.clone()))).collect();
        self.seen.extend(disk.into_iter().filter(|(file, content)| content.is_ok() && !taken.contains_key(file)));
        self.kept = reload.kept.clone();
        if let Some(plan) = next {
            let is_new = |warning: &&String| !self.plan.settings.warnings.contains(warning);
            reload.warnings = plan.settings.warnings.iter().filter(is_new).cloned().collect();
            self.plan = Arc::new(plan);
        }
        Some(reload)
    }

    /// Holds back the changed files that new problems blame, and then, if that is not enough, all the changed files.
    fn load_what_works(&self, project: &Project, good: &Files, disk: &Files, reload: &mut Reload) -> Option<Plan> {
        let changed: Vec<String> = edits(good, disk).into_iter().map(|(file, _)| file).collect();
        let mut pinned = Files::new();
        loop {
            let loaded =
                Plan::load_with(&self.request, project.with_deleted(&self.plan.project, &reload.kept), pinned.clone());
            let problems = match &loaded {
                Ok(plan) => self.new_problems(plan),
                Err(problem) => vec![problem.clone()],
            };
            let suspects = changed.iter().filter(|file| !pinned.contains_key(*file));
            let (blamed, others): (Vec<_>, Vec<_>) =
                suspects.partition(|file| problems.iter().any(|it| it.files.contains(file)));
            let held_back = if blamed.is_empty() { others } else { blamed };
            let is_final = problems.is_empty() || held_back.is_empty();
            let is_untold = |problem: &Problem| !reload.problems.iter().any(|told| told.is_same_mistake(problem));
            let untold: Vec<Problem> = problems.into_iter().filter(is_untold).collect();
            reload.problems.extend(untold);
            if is_final {
                return loaded.ok();
            }
            for file in held_back {
                // The last good version of a new file is an empty one.
                pinned.insert(file.clone(), good.get(file).cloned().unwrap_or(Ok(Arc::default())));
                reload.kept.push(file.clone());
            }
        }
    }

    fn new_problems(&self, plan: &Plan) -> Vec<Problem> {
        let was_known = |problem: &Problem| {
            let mut known = self.plan.problems.iter().chain(&self.plan.module_problems);
            known
                .any(|it| (&it.title, &it.message, &it.excerpt) == (&problem.title, &problem.message, &problem.excerpt))
        };
        plan.problems.iter().chain(&plan.module_problems).filter(|problem| !was_known(problem)).cloned().collect()
    }
}
