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
const FORMAT: u32 = 2;
const LONGEST_REST: Duration = Duration::from_secs(12 * 60 * 60);
/// After this many fresh logins in a row have failed their check, such a login may be uncheckable.
const MOST_MISSES: u32 = 2;

#[derive(Serialize, Deserialize)]
struct File {
    format: u32,
    login: Login,
}

pub struct Logins {
    root: Root,
    records: Mutex<HashMap<u64, Record>>,
}

/// How the checks of one kind of login have gone.
#[derive(Default)]
struct Record {
    misses_in_a_row: u32,
    /// So many more cases sign in without trying to reuse it.
    cases_to_skip: u32,
}

fn is_old(path: &Path) -> bool {
    path.metadata().and_then(|it| it.modified()).is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_REST))
}

/// Whoever removes the file has the login.
fn claim(path: &Path) -> Option<Login> {
    let json = std::fs::read(path).ok()?;
    std::fs::remove_file(path).ok()?;
    let file: File = serde_json::from_slice(&json).ok()?;
    (file.format == FORMAT).then_some(file.login)
}

impl Logins {
    pub fn new(root: Root) -> Logins {
        Logins { root, records: Mutex::default() }
    }

    fn folder(&self) -> PathBuf {
        self.root.local_folder().join("logins")
    }

    /// Asked once for each case. A login that keeps failing its check is tried ever less often, but not given up:
    /// the cases before may only have signed out.
    pub fn is_worth_trying(&self, key: u64) -> bool {
        let mut records = self.records.lock();
        let record = records.entry(key).or_default();
        let is_due = record.cases_to_skip == 0;
        record.cases_to_skip = record.cases_to_skip.saturating_sub(1);
        is_due
    }

    pub fn note_check(&self, key: u64, login: &Login, held: bool) {
        let mut records = self.records.lock();
        let record = records.entry(key).or_default();
        if held {
            *record = Record::default();
        } else if login.maker == std::process::id() {
            record.misses_in_a_row += 1;
            if record.misses_in_a_row >= MOST_MISSES {
                record.cases_to_skip = 2u32.saturating_pow(record.misses_in_a_row);
            }
        }
    }

    /// No other case, in this process or another, gets the same login until it is left again.
    pub fn take(&self, key: u64) -> Option<Login> {
        let prefix = format!("{key:016x}-");
        for entry in std::fs::read_dir(self.folder()).ok()?.flatten() {
            if is_old(&entry.path()) {
                let _ = std::fs::remove_file(entry.path());
            } else if entry.file_name().to_string_lossy().starts_with(&prefix)
                && let Some(login) = claim(&entry.path())
            {
                return Some(login);
            }
        }
        None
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
