//! Making the edits that a round has proposed, where all the mocks that share a piece of text agree.

use std::collections::BTreeMap;

use truetap_bindings::literals::Notation;

use super::drafts::Drafts;
use super::note::{Note, NoteKind};
use super::rewriting::{Edit, spliced};

/// What one mock needs of one file, all or nothing.
pub(super) struct Proposal {
    pub file: String,
    pub notation: Notation,
    pub edits: Vec<Edit>,
    /// None, if it needs the text to stay as it is.
    pub reasons: Vec<Note>,
}

impl Proposal {
    fn contradicts(&self, other: &Proposal) -> bool {
        let differ = |one: &Edit, other: &Edit| {
            let overlap = one.span.start < other.span.end && other.span.start < one.span.end;
            overlap && (&one.span, &one.outline) != (&other.span, &other.outline)
        };
        self.edits.iter().any(|one| other.edits.iter().any(|other| differ(one, other)))
    }

    fn refused(&self, why: &str) -> impl Iterator<Item = Note> {
        let refused =
            move |it: &Note| Note { kind: NoteKind::NeedsAPerson, text: format!("{}, {why}", it.text), ..it.clone() };
        self.reasons.iter().map(refused)
    }
}

/// Returns the new text of each file that changes, and adds to `notes` what became of each proposal.
pub(super) fn settle(proposals: &[Proposal], drafts: &Drafts, notes: &mut Vec<Note>) -> Vec<(String, String)> {
    let mut by_file: BTreeMap<&str, Vec<&Proposal>> = BTreeMap::new();
    proposals.iter().for_each(|proposal| by_file.entry(&proposal.file).or_default().push(proposal));
    let settle_file = |(file, all): (&str, Vec<&Proposal>)| {
        let changing = all.iter().copied().filter(|it| !it.reasons.is_empty());
        let (disputed, agreed): (Vec<_>, Vec<_>) =
            changing.partition(|it| all.iter().any(|other| it.contradicts(other)));
        notes.extend(disputed.iter().flat_map(|it| it.refused("but the value also serves a request that differs")));
        let (notation, old) = (agreed.first()?.notation, drafts.text(file)?);
        let mut edits: Vec<&Edit> = agreed.iter().flat_map(|it| &it.edits).collect();
        edits.sort_by_key(|edit| edit.span.start);
        edits.dedup_by_key(|edit| edit.span.start);
        let new = spliced(&old, 0..old.len(), edits.iter().map(|it| (it.span.clone(), it.text.clone())).collect());
        if !notation.is_valid(&new) {
            notes.extend(agreed.iter().flat_map(|it| it.refused("but the file would not parse with the change")));
            return None;
        }
        notes.extend(agreed.iter().flat_map(|it| it.reasons.clone()));
        Some((file.to_owned(), new))
    };
    by_file.into_iter().filter_map(settle_file).collect()
}
