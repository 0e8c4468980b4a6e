//! A reviewer's word on a run's verdicts, and how far verdicts agree with it.

use std::path::Path;

use serde::{Deserialize, Serialize};
use truetap_evidence::{CaseRecord, Verdict};
use truetap_types::{text_of_file, write_atomically};

use crate::Problem;

const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    format: u32,
    labels: Vec<Label>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Label {
    file: String,
    name: String,
    /// The one that the reviewer saw.
    verdict: Verdict,
    right: bool,
}

/// The names of labelled cases, by how their verdicts stand to the labels.
#[derive(Debug, Default)]
pub struct Agreement {
    pub agreeing: Vec<String>,
    pub false_passes: Vec<String>,
    pub false_failures: Vec<String>,
    /// Neither passed nor failed, where it should have done one or the other.
    pub undecided: Vec<String>,
}

impl Labels {
    pub const FILE: &str = "labels.json";

    /// A file that isn't there has none.
    pub fn load(path: &Path) -> Result<Labels, Problem> {
        let unreadable =
            |error: &dyn ToString| Problem::new(format!("can't read {}", path.display()), error.to_string());
        if !path.exists() {
            return Ok(Labels { format: FORMAT, labels: Vec::new() });
        }
        let bytes = std::fs::read(path).map_err(|error| unreadable(&error))?;
        let text = text_of_file(&path.to_string_lossy(), &bytes).map_err(|error| unreadable(&error))?;
        match serde_json::from_str::<Labels>(&text).map_err(|error| unreadable(&error))? {
            labels if labels.format > FORMAT => Err(unreadable(&"it is from a newer Truetap")),
            labels => Ok(labels),
        }
    }

    pub fn save(&self, path: &Path) -> Result<(), Problem> {
        write_atomically(path, |file| Ok(serde_json::to_writer_pretty(file, self)?))
            .map_err(|error| Problem::new(format!("can't write {}", path.display()), error))
    }

    pub fn mark(&mut self, case: &CaseRecord, right: bool) {
        self.labels.retain(|it| (&it.file, &it.name) != (&case.file, &case.name));
        self.labels.push(Label { file: case.file.clone(), name: case.name.clone(), verdict: case.verdict, right });
        self.labels.sort_by(|one, other| (&one.file, &one.name).cmp(&(&other.file, &other.name)));
    }

    /// A wrong pass should have failed, and any other wrong verdict should have been a pass.
    pub fn agreement<'a>(&self, cases: impl Iterator<Item = &'a CaseRecord>) -> Agreement {
        let mut agreement = Agreement::default();
        for case in cases {
            let Some(label) = self.labels.iter().find(|it| (&it.file, &it.name) == (&case.file, &case.name)) else {
                continue;
            };
            let due = match (label.right, label.verdict) {
                (true, verdict) => verdict,
                (false, Verdict::Passed) => Verdict::Failed,
                (false, _) => Verdict::Passed,
            };
            let list = match case.verdict {
                verdict if verdict == due => &mut agreement.agreeing,
                Verdict::Passed => &mut agreement.false_passes,
                Verdict::Failed => &mut agreement.false_failures,
                _ => &mut agreement.undecided,
            };
            list.push(case.name.clone());
        }
        agreement
    }
}
