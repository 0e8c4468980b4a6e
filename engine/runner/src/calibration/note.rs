//! What is said of a mock or a case.

use truetap_types::Site;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoteKind {
    /// The reason for a change.
    Change,
    /// There was nothing to compare with, and that is as it should be.
    Unchecked,
    NeedsAPerson,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub kind: NoteKind,
    pub file: String,
    /// In the file as it is saved.
    pub line: u32,
    pub text: String,
}

impl Note {
    pub(super) fn new(kind: NoteKind, site: &Site, text: String) -> Note {
        Note { kind, file: site.file.clone(), line: site.line, text }
    }
}
