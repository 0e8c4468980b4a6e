//! Pictures of remembered elements. They stay on this machine, so that `memory/` is small and holds only text.

use std::io;
use std::path::{Path, PathBuf};

use truetap_evidence::{FrameRecord, Portrait};
use truetap_types::{Fingerprint, Root, write_atomically};

use super::digest;

/// Those of one notebook.
pub(super) struct Snapshots(PathBuf);

impl Snapshots {
    pub fn of(root: &Root, notebook: &str) -> Snapshots {
        Snapshots(root.local_folder().join("snapshots").join(digest(notebook)))
    }

    fn path(&self, target: &str, element: &Fingerprint, extension: &str) -> PathBuf {
        let label = element.label.replace(|it: char| it.is_ascii_digit(), "");
        let name = digest(format!("{:?}", (target, label, &element.classes, &element.path, element.row.first())));
        self.0.join(name).with_extension(extension)
    }

    /// Unless it has one already. The portrait's frame is in the run's folder.
    pub fn keep(&self, target: &str, portrait: &Portrait, out: &Path) -> io::Result<()> {
        let about = self.path(target, &portrait.element, "json");
        let Some(frame) = portrait.frame.as_ref().filter(|_| !about.exists()) else { return Ok(()) };
        let picture = std::fs::read(out.join(&frame.path))?;
        write_atomically(&about.with_extension("jpg"), |file| file.write_all(&picture))?;
        write_atomically(&about, |file| Ok(serde_json::to_writer(file, &(frame.viewport, portrait.rect))?))
    }

    /// Copies it into the run's folder under this name, if there is one.
    pub fn lend(&self, target: &str, portrait: &mut Portrait, out: &Path, name: String) {
        let about = self.path(target, &portrait.element, "json");
        let lent = || {
            let (viewport, rect) = serde_json::from_slice(&std::fs::read(&about).ok()?).ok()?;
            let picture = std::fs::read(about.with_extension("jpg")).ok()?;
            write_atomically(&out.join(&name), |file| file.write_all(&picture)).ok()?;
            Some((Some(FrameRecord { path: name.clone(), viewport }), rect))
        };
        (portrait.frame, portrait.rect) = lent().unwrap_or_default();
    }
}
