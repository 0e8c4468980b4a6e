//! The file of findings that someone has looked at and accepted.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use truetap_evidence::{CaseRecord, Verdict};
use truetap_types::{Finding, FindingKind, text_of_file, write_atomically};
use url::{Position, Url};

use crate::Problem;

const FORMAT: u32 = 1;
const LARGEST_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    /// With no origin, so that the file holds wherever the site is served.
    page: String,
    kind: FindingKind,
    message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    widths: Option<[u32; 2]>,
    /// Whatever people have added, such as why it was accepted.
    #[serde(flatten)]
    remarks: serde_json::Map<String, serde_json::Value>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Contents {
    format: u32,
    accepted: Vec<Entry>,
    #[serde(flatten)]
    remarks: serde_json::Map<String, serde_json::Value>,
}

#[derive(Debug)]
pub struct Accepted {
    path: PathBuf,
    contents: Contents,
}

fn page_of(record: &CaseRecord) -> String {
    Url::parse(&record.name).map_or(record.name.clone(), |url| url[Position::BeforePath..].to_owned())
}

impl Entry {
    fn of(record: &CaseRecord, finding: &Finding) -> Entry {
        let origin = Url::parse(&record.name).map(|url| url.origin().ascii_serialization());
        let message = origin.map_or(finding.message.clone(), |origin| finding.message.replace(&origin, ""));
        // A query often holds the time.
        let message = match message.split_once('?').filter(|_| finding.kind == FindingKind::RequestFailed) {
            Some((path, rest)) => format!("{path} {}", rest.split_once(' ').unwrap_or_default().1),
            None => message,
        };
        Entry {
            page: page_of(record),
            kind: finding.kind,
            message,
            widths: finding.widths,
            remarks: Default::default(),
        }
    }

    fn is_same(&self, other: &Entry) -> bool {
        (&self.page, self.kind, &self.message, self.widths) == (&other.page, other.kind, &other.message, other.widths)
    }
}

impl Accepted {
    /// A file that is missing or empty accepts nothing.
    pub fn load(path: &Path) -> Result<Accepted, Problem> {
        let unreadable = |why: String| Problem::new(format!("can't read {}", path.display()), why);
        if path.metadata().is_ok_and(|file| file.len() > LARGEST_BYTES) {
            return Err(unreadable(format!("it is larger than the limit of {} MB", LARGEST_BYTES >> 20)));
        }
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| unreadable(error.to_string()))?,
        };
        let text = text_of_file(&path.to_string_lossy(), &bytes).map_err(|error| unreadable(error.to_string()))?;
        let contents = match text.trim() {
            "" => Contents { format: FORMAT, accepted: Vec::new(), remarks: Default::default() },
            _ => serde_json::from_str(&text).map_err(|error| unreadable(error.to_string()))?,
        };
        if contents.format > FORMAT {
            return Err(unreadable("a newer Truetap wrote it".to_owned()));
        }
        Ok(Accepted { path: path.to_owned(), contents })
    }

    /// Makes the findings of these pages the accepted ones. Those of other pages stay.
    pub fn accept(&mut self, pages: &[CaseRecord]) -> Result<(), Problem> {
        let accepted = &mut self.contents.accepted;
        for record in pages.iter().filter(|record| record.verdict == Verdict::Passed) {
            let mut found: Vec<Entry> = record.findings.iter().map(|finding| Entry::of(record, finding)).collect();
            accepted.retain(|entry| entry.page != page_of(record) || found.iter().any(|it| it.is_same(entry)));
            found.retain(|entry| !accepted.iter().any(|it| it.is_same(entry)));
            accepted.extend(found);
        }
        let write = |file: &mut dyn std::io::Write| writeln!(file, "{}", serde_json::to_string_pretty(&self.contents)?);
        write_atomically(&self.path, write)
            .map_err(|error| Problem::new(format!("can't write {}", self.path.display()), error))
    }

    /// Takes the accepted findings out, and returns how many there were.
    pub fn quieten(&self, pages: &mut [CaseRecord]) -> usize {
        let quieten = |record: &mut CaseRecord| {
            let is_accepted =
                |finding: &Finding| self.contents.accepted.iter().any(|it| it.is_same(&Entry::of(record, finding)));
            let (quiet, loud): (Vec<_>, Vec<_>) = record.findings.iter().cloned().partition(is_accepted);
            record.findings = loud;
            quiet.len()
        };
        pages.iter_mut().map(quieten).sum()
    }
}
