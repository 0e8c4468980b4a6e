//! Logins at rest: one file each, which a case takes away for as long as it uses it.

use std::collections::HashMap;
use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use truetap_types::Root;

use super::Login;

/// A file of another format is thrown away, which costs one login.
const FORMAT: u32 = 1;
const LONGEST_REST: Duration = Duration::from_secs(12 * 60 * 60);
/// After this many fresh logins in a row have failed their check, such a login is taken to be uncheckable.
const MOST_MISSES: u32 = 2;

#[derive(Serialize, Deserialize)]
struct File {
    format: u32,
    login: Login,
}

pub struct Logins {
    root: Root,
    misses: Mutex<HashMap<u64, u32>>,
}

fn is_old(path: &Path) -> bool {
    path.metadata().and_then(|it| it.modified()).is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_REST))
}

impl Logins {
    pub fn new(root: Root) -> Logins {
        Logins { root, misses: Mutex::default() }
    }

    fn folder(&self) -> PathBuf {
        self.root.local_folder().join("logins")
    }

    pub fn is_worth_keeping(&self, key: u64) -> bool {
        self.misses.lock().get(&key).is_none_or(|misses| *misses < MOST_MISSES)
    }

    pub fn note_check(&self, key: u64, login: &Login, held: bool) {
        let mut misses = self.misses.lock();
        let in_a_row = misses.entry(key).or_default();
        *in_a_row = if held { 0 } else { *in_a_row + u32::from(login.maker == std::process::id()) };
    }

    /// No other case, in this process or another, gets the same login until it is left again.
    pub fn take(&self, key: u64) -> Option<Login> {
        let prefix = format!("{key:016x}-");
        let mut files = std::fs::read_dir(self.folder()).ok()?.flatten();
        files.find_map(|entry| {
            let (path, is_old) = (entry.path(), is_old(&entry.path()));
            let is_wanted = entry.file_name().to_string_lossy().starts_with(&prefix) && !is_old;
            let json = is_wanted.then(|| std::fs::read(&path).ok()).flatten();
            // Whoever removes the file has the login.
            (is_wanted || is_old).then(|| std::fs::remove_file(&path).ok())??;
            serde_json::from_slice(&json?).ok().filter(|file: &File| file.format == FORMAT).map(|file| file.login)
        })
    }

    /// If it can't be written, the next case signs in by itself.
    pub fn leave(&self, key: u64, login: &Login) {
        let _ = self.write(key, login);
    }

    fn write(&self, key: u64, login: &Login) -> io::Result<()> {
        self.root.make_local_folder()?;
        DirBuilder::new().recursive(true).mode(0o700).create(self.folder())?;
        // A temporary file is readable by its owner only.
        let draft = tempfile::Builder::new().prefix("draft").tempfile_in(self.folder())?;
        serde_json::to_writer(io::BufWriter::new(&draft), &File { format: FORMAT, login: login.clone() })?;
        let random = draft.path().file_name().unwrap_or_default().to_string_lossy().replace("draft", "");
        draft.persist(self.folder().join(format!("{key:016x}-{random}.json")))?;
        Ok(())
    }
}
