//! How one reading of a project's files differs from another.

use std::collections::{BTreeMap, BTreeSet};

use truetap_bindings::Content;

/// By their path from the root.
pub(super) type Files = BTreeMap<String, Content>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    Saved,
    Emptied,
    Deleted,
}

/// A file that can't be read counts as absent.
pub(super) fn bytes_of<'a>(files: &'a Files, name: &str) -> Option<&'a [u8]> {
    files.get(name)?.as_deref().ok()
}

pub(super) fn edits(old: &Files, new: &Files) -> Vec<(String, Edit)> {
    let edit = |name: &str| match bytes_of(new, name) {
        None => Edit::Deleted,
        Some(bytes) if bytes.trim_ascii().is_empty() => Edit::Emptied,
        Some(_) => Edit::Saved,
    };
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let changed = names.into_iter().filter(|name| bytes_of(old, name) != bytes_of(new, name));
    changed.map(|name| (name.clone(), edit(name))).collect()
}
