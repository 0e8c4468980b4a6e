//! From one version of a project to the next. A file whose change breaks something keeps its last good version.

use std::sync::Arc;

use truetap_bindings::Sources;

use super::edits::{Edit, Files, edits};
use super::sifting::{Sieve, Sifted};
use crate::{Plan, Problem, Project, Request};

/// Above the limit of any file that a plan reads.
const LARGEST_COMPARED: u64 = 64 << 20;

/// What became of the changes on disk.
#[derive(Debug, Clone, Default)]
pub struct Reload {
    pub applied: Vec<(String, Edit)>,
    /// The files that go on in their last good version.
    pub kept: Vec<String>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
}

pub(super) struct Versions {
    request: Request,
    pub plan: Arc<Plan>,
    /// The disk as it was at the last look, whether or not that was applied.
    seen: Files,
    /// The scripts that the last look listed. One that came after the listing has been seen, but not loaded.
    listed: Vec<String>,
    pub kept: Vec<String>,
}

impl Versions {
    pub fn new(request: Request, plan: Plan) -> Versions {
        let (seen, listed) = (plan.library.sources().files(), plan.project.scripts().cloned().collect());
        Versions { request, seen, listed, plan: Arc::new(plan), kept: Vec::new() }
    }

    /// Every file that matters or has mattered.
    pub fn known_files(&self) -> impl Iterator<Item = &String> {
        self.seen.keys()
    }

    /// A REPL line, or an import by a computed path, may read a file after the plan has loaded.
    pub fn note_late_reads(&mut self) {
        for (file, content) in self.plan.library.sources().files() {
            self.seen.entry(file).or_insert(content);
        }
    }

    /// Whether a file has just gone or been emptied, as it may be for a moment in the middle of a save.
    pub fn may_be_half_saved(&self) -> bool {
        edits(&self.seen, &self.read_disk(&self.plan.project)).iter().any(|(_, edit)| *edit != Edit::Saved)
    }

    /// `None` if the disk is as it was.
    pub fn advance(&mut self) -> Option<Reload> {
        self.advance_to(self.request.project.rescanned())
    }

    fn advance_to(&mut self, project: Project) -> Option<Reload> {
        let disk = self.read_disk(&project);
        if edits(&self.seen, &disk).is_empty() && project.scripts().eq(&self.listed) {
            return None;
        }
        self.listed = project.scripts().cloned().collect();
        let Sifted { plan, kept, problems, wanted } = Sieve::new(&self.request, &project, &self.plan).sift(&disk);
        let mut reload = Reload { kept: kept.clone(), problems, ..Reload::default() };
        self.kept = kept;
        if let Some(mut next) = plan {
            reload.applied = self.applied_by(&next);
            reload.warnings = next.settings.warnings.clone();
            reload.warnings.retain(|warning| !self.plan.settings.warnings.contains(warning));
            self.pass_secrets_to(&mut next);
            self.plan = Arc::new(next);
        }
        self.remember(disk, wanted);
        Some(reload)
    }

    fn read_disk(&self, project: &Project) -> Files {
        let sources = Sources::new(project.root.clone(), Files::new());
        project.scripts().chain(self.seen.keys()).for_each(|file| drop(sources.bytes(file, LARGEST_COMPARED)));
        sources.files()
    }

    fn applied_by(&self, next: &Plan) -> Vec<(String, Edit)> {
        let taken = next.library.sources().files();
        // A data file that no test names any more has not been deleted.
        let is_only_unused =
            |file: &String| !taken.contains_key(file) && !self.plan.project.scripts().any(|script| script == file);
        let mut applied = edits(&self.plan.library.sources().files(), &taken);
        applied.retain(|(file, _)| !self.kept.contains(file) && !is_only_unused(file));
        applied
    }

    /// A secret that an earlier version met may still be in a REPL's variable, or on its page.
    fn pass_secrets_to(&self, next: &mut Plan) {
        let Some(library) = Arc::get_mut(&mut next.library) else { return };
        library.inputs.secrets = self.plan.library.inputs.secrets.clone();
        library.mask_named_secrets();
        if let Some(password) = next.settings.base_url.as_ref().and_then(|url| url.password()) {
            library.inputs.secrets.add(password);
        }
    }

    /// `wanted` includes files that are missing, whose coming may mend a refused save.
    fn remember(&mut self, mut disk: Files, wanted: Files) {
        disk.retain(|file, content| content.is_ok() || self.kept.contains(file) || wanted.contains_key(file));
        // What the plan itself read counts, should a save have come since the disk was looked at.
        let mut taken = self.plan.library.sources().files();
        taken.retain(|file, _| !self.kept.contains(file));
        self.seen = wanted;
        self.seen.extend(disk);
        self.seen.extend(taken);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_that_comes_back_between_the_listing_and_the_reading_is_loaded_next_time() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("adapt/a.rhai");
        std::fs::create_dir(folder.path().join("adapt")).unwrap();
        std::fs::write(folder.path().join("truetap.toml"), "").unwrap();
        std::fs::write(&file, r#"entry("old", || {});"#).unwrap();
        let request = Request::new(Project::find(&[folder.path().to_owned()]).unwrap());
        let plan = Plan::load(&request).unwrap();
        let mut versions = Versions::new(request, plan);

        std::fs::remove_file(&file).unwrap();
        let without_it = versions.request.project.rescanned();
        std::fs::write(&file, r#"entry("new", || {});"#).unwrap();
        versions.advance_to(without_it);
        versions.advance();
        assert_eq!(versions.plan.library.entry_names(), ["new"]);
    }
}
