//! Hearing of saves, however an editor makes them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecursiveMode, Watcher};

/// What can be a script, a data file or the settings.
const EXTENSIONS: [&str; 9] = ["rhai", "toml", "csv", "tsv", "tab", "psv", "txt", "xlsx", "xlsm"];

pub(super) enum Signal {
    FileChanged,
    /// A folder has come, gone or been replaced, so what is watched may no longer be what is there.
    FolderChanged,
    Stop,
}

/// Watches folders, not files, since a file that is renamed over is another file. Dropping it ends every watch.
pub(super) struct FolderWatch {
    pub folders: BTreeSet<PathBuf>,
    _watcher: notify::RecommendedWatcher,
}

fn signal_for(event: &Event, root: &Path, folders: &BTreeSet<PathBuf>) -> Option<Signal> {
    let is_shown = |path: &&PathBuf| {
        *path == root || !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let paths = || event.paths.iter().filter(|path| path.starts_with(root)).filter(is_shown);
    let is_source = |path: &PathBuf| {
        path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    match event.kind {
        _ if event.need_rescan() => Some(Signal::FolderChanged),
        EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write) => None,
        _ if paths().any(|path| folders.contains(path) || path.is_dir()) => Some(Signal::FolderChanged),
        _ => paths().any(is_source).then_some(Signal::FileChanged),
    }
}

impl FolderWatch {
    /// Those of the folders that don't exist are heard of through the folders above them.
    pub fn start(root: &Path, folders: BTreeSet<PathBuf>, signals: Sender<Signal>) -> notify::Result<FolderWatch> {
        let (own_root, known) = (root.to_owned(), folders.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let signal = event.map_or(Some(Signal::FolderChanged), |event| signal_for(&event, &own_root, &known));
            signal.map(|signal| signals.send(signal));
        })?;
        for folder in &folders {
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if folder.is_dir() && folder.starts_with(root) => return Err(error),
                _ => {}
            }
        }
        Ok(FolderWatch { folders, _watcher: watcher })
    }
}
