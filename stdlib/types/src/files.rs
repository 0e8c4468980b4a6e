//! The project's folder, which scripts can't leave, and writes that never leave half a file.

use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // Made with `File::create_new`, the file gets the user's usual permissions, not a temporary file's.
    let draft = tempfile::Builder::new().prefix(".draft-").make_in(folder, |path| std::fs::File::create_new(path))?;
    let mut writer = BufWriter::new(draft);
    write(&mut writer)?;
    writer.into_inner()?.persist(path)?;
    Ok(())
}

#[derive(Debug, thiserror::Error)]
pub enum PathError {
    #[error("the path {0:?} leaves the project; paths are relative to the project's root")]
    Leaves(String),
    #[error("can't read {path:?}: {source}")]
    Unreadable { path: String, source: io::Error },
    #[error("{path:?} is larger than the limit of {} MB", limit >> 20)]
    TooLarge { path: String, limit: u64 },
    #[error("{0:?} is not UTF-8 text; save it as UTF-8")]
    NotUtf8(String),
}

/// A project's root folder.
#[derive(Debug, Clone, PartialEq)]
pub struct Root(PathBuf);

impl Root {
    pub fn new(folder: &Path) -> io::Result<Root> {
        folder.canonicalize().map(Root)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where all is kept that belongs to this machine and not in git.
    pub fn local_folder(&self) -> PathBuf {
        self.0.join(".truetap")
    }

    /// Makes the local folder ignore itself, whether or not the project's own `.gitignore` names it.
    pub fn make_local_folder(&self) -> io::Result<PathBuf> {
        let ignore = self.local_folder().join(".gitignore");
        if !ignore.exists() {
            write_atomically(&ignore, |file| file.write_all(b"*\n"))?;
        }
        Ok(self.local_folder())
    }

    /// The place that a script's path names. It need not exist, but neither `..` nor a link may lead out.
    pub fn resolve(&self, relative: &str) -> Result<PathBuf, PathError> {
        let leaves = || PathError::Leaves(relative.to_owned());
        let mut path = self.0.clone();
        for part in Path::new(&relative.replace('\\', "/")).components() {
            match part {
                Component::Normal(name) => path.push(name),
                Component::CurDir => {}
                Component::ParentDir if path != self.0 => drop(path.pop()),
                _ => return Err(leaves()),
            }
        }
        let existing = path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
        existing.filter(|real| real.starts_with(&self.0)).map(|_| path).ok_or_else(leaves)
    }

    /// A file that exists in the project and holds at most `limit` bytes.
    pub fn file(&self, relative: &str, limit: u64) -> Result<PathBuf, PathError> {
        let path = self.resolve(relative)?;
        let unreadable = |source| PathError::Unreadable { path: relative.to_owned(), source };
        let about = path.metadata().map_err(unreadable)?;
        if !about.is_file() {
            return Err(unreadable(io::Error::other("it is not a file")));
        }
        if about.len() > limit {
            return Err(PathError::TooLarge { path: relative.to_owned(), limit });
        }
        Ok(path)
    }

    pub fn read(&self, relative: &str, limit: u64) -> Result<Vec<u8>, PathError> {
        std::fs::read(self.file(relative, limit)?)
            .map_err(|source| PathError::Unreadable { path: relative.to_owned(), source })
    }
}

/// A UTF-8 file's text, the same whichever byte order mark and line ends its editor wrote.
pub fn text_of_file(name: &str, bytes: &[u8]) -> Result<String, PathError> {
    let text = str::from_utf8(bytes).map_err(|_| PathError::NotUtf8(name.to_owned()))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_stay_inside_the_project() {
        let outer = tempfile::tempdir().unwrap();
        std::fs::create_dir(outer.path().join("project")).unwrap();
        std::fs::write(outer.path().join("private.txt"), "no").unwrap();
        std::os::unix::fs::symlink(outer.path(), outer.path().join("project/out")).unwrap();
        let root = Root::new(&outer.path().join("project")).unwrap();

        assert_eq!(root.resolve("a/../b\\c.txt").unwrap(), root.path().join("b/c.txt"));
        for path in ["../private.txt", "a/../../private.txt", "/private.txt", "out/private.txt", "out/new.png"] {
            assert!(matches!(root.resolve(path), Err(PathError::Leaves(_))), "{path}");
        }
    }

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result.json");
        write_atomically(&path, |file| file.write_all(b"old")).unwrap();
        let failed = write_atomically(&path, |file| file.write_all(b"ne").and(Err(io::Error::other("disk full"))));

        assert!(failed.is_err());
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
