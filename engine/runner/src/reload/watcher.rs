//! Hearing of saves, however an editor makes them.

use std::path::Path;
use std::sync::mpsc::Sender;

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use crate::project::{Footprint, is_script};

pub(super) enum Signal {
    FileChanged,
    /// A folder has come, gone or been replaced, so what is watched may no longer be what is there.
    FolderChanged,
    Stop,
}

/// Watches folders, not files, since a file that is renamed over is another file. Dropping it ends every watch.
pub(super) struct FolderWatch {
    pub footprint: Footprint,
    _watcher: notify::RecommendedWatcher,
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn signal_for(event: &Event, root: &Path, footprint: &Footprint) -> Option<Signal> {
    let paths = || event.paths.iter().filter(|path| path.starts_with(root));
    let is_folder = |path: &Path| footprint.folders.contains(path) || (path.is_dir() && !is_hidden(path));
    let is_source = |path: &Path| footprint.other_files.contains(path) || is_script(path);
    match event.kind {
        _ if event.need_rescan() => Some(Signal::FolderChanged),
        EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write) => None,
        _ if paths().any(|path| is_folder(path)) => Some(Signal::FolderChanged),
        _ => paths().any(|path| is_source(path)).then_some(Signal::FileChanged),
    }
}

impl FolderWatch {
    /// Those of the folders that don't exist are heard of through the folders above them.
    pub fn start(root: &Path, footprint: Footprint, signals: Sender<Signal>) -> notify::Result<FolderWatch> {
        let (own_root, known) = (root.to_owned(), footprint.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let signal = event.map_or(Some(Signal::FolderChanged), |event| signal_for(&event, &own_root, &known));
            if let Some(signal) = signal {
                let _ = signals.send(signal);
            }
        })?;
        for folder in &footprint.folders {
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if folder.is_dir() && folder.starts_with(root) => return Err(error),
                _ => {}
            }
        }
        Ok(FolderWatch { footprint, _watcher: watcher })
    }
}
