//! The recording that belongs to a case, and its place in the project.

use std::path::Path;

use truetap_recording::{Making, Recording};
use truetap_types::Root;

use super::shelf;

const LONGEST_NAME: usize = 60;

/// Whose recording is meant where a script names none.
#[derive(Debug, Clone, Default)]
pub struct OwnRecording {
    /// The case's, from the project's root.
    pub file: String,
    pub case: String,
    pub account: Option<String>,
    pub region: Option<String>,
}

fn slug(name: &str) -> String {
    let words: Vec<_> = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").to_lowercase().chars().take(LONGEST_NAME).collect();
    if slug.is_empty() { "case".to_owned() } else { slug }
}

impl OwnRecording {
    pub(super) fn making(&self, origin: Option<String>) -> Making {
        let OwnRecording { file, case, account, region } = self.clone();
        Making { file, case, account, region, origin, ..Making::default() }
    }

    pub(super) fn is(&self, recording: &Recording) -> bool {
        recording
            .making
            .as_ref()
            .is_some_and(|it| (&it.file, &it.case, &it.region) == (&self.file, &self.case, &self.region))
    }

    /// From the project's root. Cases whose names come to the same are told apart by a number.
    pub(super) fn path(&self, root: &Root) -> String {
        let folder = slug(&Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy());
        let name = |suffix: &str| format!("recordings/{folder}/{}{suffix}.har", slug(&self.case));
        let mut names = std::iter::once(name("")).chain((2..).map(|number| name(&format!("-{number}"))));
        names.find(|name| shelf::recording(root, name).ok().is_none_or(|it| self.is(&it))).unwrap_or_default()
    }
}
