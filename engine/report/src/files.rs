//! The reporter that writes a run's three files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use truetap_types::{Root, write_atomically};

use crate::{PICTURE_BUDGET_BYTES, ReportError, Reporter, RunEvent, RunResult, html, junit};

pub const RESULT_JSON: &str = "result.json";
pub const JUNIT_XML: &str = "junit.xml";
pub const REPORT_HTML: &str = "report.html";

#[derive(Debug, Clone)]
pub struct Files {
    out: PathBuf,
    picture_budget: u64,
}

impl Files {
    /// `out` is the run's folder, to which the paths of its pictures are relative.
    pub fn new(out: &Path) -> Files {
        Files { out: out.to_owned(), picture_budget: PICTURE_BUDGET_BYTES }
    }

    /// Sets how many bytes of base64 pictures `report.html` may hold.
    pub fn with_picture_budget(self, picture_budget: u64) -> Files {
        Files { picture_budget, ..self }
    }

    /// Tries every file even if one fails, and returns the first error.
    pub fn write(&self, result: &RunResult) -> Result<(), ReportError> {
        let json = self.write_file(RESULT_JSON, |file| {
            serde_json::to_writer_pretty(&mut *file, result)?;
            writeln!(file)
        });
        let xml = self.write_file(JUNIT_XML, |file| junit::report(result).serialize(file).map_err(io::Error::other));
        let page =
            self.write_file(REPORT_HTML, |file| html::write(file, result, &Root::new(&self.out)?, self.picture_budget));
        json.and(xml).and(page)
    }

    fn write_file(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), ReportError> {
        let path = self.out.join(name);
        write_atomically(&path, write).map_err(|cause| ReportError::Write { path, cause })
    }
}

impl Reporter for Files {
    fn report(&mut self, event: &RunEvent) -> Result<(), ReportError> {
        match event {
            RunEvent::Finished(result) => self.write(result),
            _ => Ok(()),
        }
    }
}
