//! `knowledge/**/*.md`: what the business has written about its pages.

mod folder;
mod markdown;
mod name;

use std::path::Path;

use name::Name;

#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    /// Relative to the project's root.
    pub file: String,
    /// The file's stem, its first heading, and the `pages` and `names` of its front matter.
    pub names: Vec<String>,
    /// Without the front matter.
    pub text: String,
}

#[derive(Debug, Clone, Default)]
pub struct Notes {
    notes: Vec<Note>,
    /// Each name of each note, with the note's index.
    names: Vec<(usize, Name)>,
}

impl Notes {
    /// The notes, and a warning for each file that can't be used as it is.
    pub fn load(project_root: &Path) -> (Notes, Vec<String>) {
        let mut warnings = Vec::new();
        let notes = folder::read_notes(project_root, &mut warnings);
        let names = notes.iter().enumerate();
        let names = names.flat_map(|(index, note)| note.names.iter().map(move |it| (index, Name::new(it)))).collect();
        (Notes { notes, names }, warnings)
    }

    /// In the order of their files.
    pub fn all(&self) -> &[Note] {
        &self.notes
    }

    /// The one note that best fits these names of a page, which come in order of preference.
    /// A tie gives none, since wrong knowledge is worse than none.
    pub fn matching(&self, names: &[&str]) -> Option<&Note> {
        let mut fits = Vec::new();
        for (preference, wanted) in names.iter().map(|it| Name::new(it)).enumerate() {
            let ranked = |(note, name): &(usize, Name)| name.fit(&wanted).map(|fit| (fit, *note));
            fits.extend(self.names.iter().filter_map(ranked).map(|(fit, it)| ((fit.is_loose(), preference, fit), it)));
        }
        let (best, note) = fits.iter().min()?;
        fits.iter().all(|(rank, other)| rank != best || other == note).then(|| &self.notes[*note])
    }
}
