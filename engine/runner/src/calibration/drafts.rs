//! The project's files with the changes so far, held in memory until they are applied.

use std::collections::BTreeMap;
use std::sync::Arc;

use similar::{Algorithm, DiffTag, capture_diff_slices};
use truetap_bindings::{Content, Sources};
use truetap_sandbox::MAX_BODY_BYTES;
use truetap_steps::StandIn;

use crate::Problem;
use crate::rewrite::{lines, rewrite_files};

pub(super) struct Drafts {
    /// As they were first read.
    saved: Sources,
    changed: BTreeMap<String, String>,
}

impl Drafts {
    pub fn new(saved: Sources) -> Drafts {
        Drafts { saved, changed: BTreeMap::new() }
    }

    /// The one name of a file, whatever links lead to it, as git changes no file through one.
    pub fn real_name(&self, file: &str) -> String {
        let root = self.saved.root();
        let real = root.resolve(file).ok().and_then(|path| path.canonicalize().ok());
        let inside = real.as_deref().and_then(|real| real.strip_prefix(root.path()).ok()?.to_str());
        inside.unwrap_or(file).to_owned()
    }

    fn saved_text(&self, file: &str) -> Option<String> {
        String::from_utf8(self.saved.bytes(file, MAX_BODY_BYTES as u64).ok()?.to_vec()).ok()
    }

    pub fn text(&self, file: &str) -> Option<String> {
        self.changed.get(file).cloned().or_else(|| self.saved_text(file))
    }

    pub fn set(&mut self, file: &str, text: String) {
        self.changed.insert(file.to_owned(), text);
    }

    /// Each changed file's name, its saved text and its draft.
    pub fn changes(&self) -> impl Iterator<Item = (&str, String, &str)> {
        let all = self.changed.iter().filter_map(|(file, draft)| Some((&**file, self.saved_text(file)?, &**draft)));
        all.filter(|(_, saved, draft)| saved != draft)
    }

    /// Every file that has been read, so that a save meanwhile can't reach a later round.
    pub fn pinned(&self) -> BTreeMap<String, Content> {
        let mut files = self.saved.files();
        for (file, content) in &mut files {
            if let Some(draft) = self.changed.get(&self.real_name(file)) {
                *content = Ok(Arc::from(draft.as_bytes()));
            }
        }
        files
    }

    /// A mock reads its `file` from the disk.
    pub fn stand_ins(&self) -> Vec<StandIn> {
        self.changes().map(|(_, saved, draft)| StandIn { saved: saved.into(), draft: draft.into() }).collect()
    }

    /// The line of the saved file that a line of its draft comes from.
    pub fn saved_line(&self, file: &str, line: u32) -> u32 {
        let file = self.real_name(file);
        let Some((draft, saved)) = self.changed.get(&file).zip(self.saved_text(&file)) else { return line };
        let (index, diff) =
            (line.saturating_sub(1) as usize, capture_diff_slices(Algorithm::Myers, &lines(&saved), &lines(draft)));
        let holder = diff.iter().map(|it| it.as_tag_tuple()).find(|(_, _, new)| new.contains(&index));
        holder.map_or(line, |(tag, old, new)| {
            let furthest = if tag == DiffTag::Insert { 0 } else { old.len() - 1 };
            (old.start + (index - new.start).min(furthest) + 1) as u32
        })
    }

    /// Writes nothing if any of the files has been edited since it was read.
    pub fn apply(&self) -> Result<(), Problem> {
        rewrite_files(self.saved.root(), self.changes())
    }
}

#[cfg(test)]
mod tests {
    use truetap_types::Root;

    use super::*;

    fn drafts_in(folder: &std::path::Path) -> Drafts {
        let mut drafts = Drafts::new(Sources::new(Root::new(folder).unwrap(), BTreeMap::new()));
        for file in ["a.rhai", "b.rhai"] {
            std::fs::write(folder.join(file), "one\ntwo\n").unwrap();
            drafts.set(file, format!("new\n{}", drafts.text(file).unwrap()));
        }
        drafts
    }

    #[test]
    fn an_edit_made_meanwhile_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let drafts = drafts_in(folder.path());
        std::fs::write(folder.path().join("b.rhai"), "mine").unwrap();
        assert_eq!(drafts.apply().unwrap_err().title, "can't change b.rhai");
        let texts = ["a.rhai", "b.rhai"].map(|file| std::fs::read_to_string(folder.path().join(file)).unwrap());
        assert_eq!(texts, ["one\ntwo\n", "mine"]);
    }

    #[test]
    fn a_line_is_told_as_the_saved_file_has_it() {
        assert_eq!(drafts_in(tempfile::tempdir().unwrap().path()).saved_line("a.rhai", 3), 2);
    }
}
