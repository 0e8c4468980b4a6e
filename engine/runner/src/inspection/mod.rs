//! Looking for faults with no script: each page becomes a case of a run.

mod accepted;
mod crawl;
mod page;
mod picture;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use accepted::Accepted;
use truetap_driver::{Platform, Profile};
use truetap_evidence::{CaseLog, CaseRecord, Failure, Reason, Verdict};
use truetap_inspect::View;
use truetap_report::{Files, RunInfo, RunResult, counted};
use truetap_steps::{Counsel, Setup};
use truetap_types::{DeadTap, Root};
use url::Url;

use crate::Problem;
use crate::run::prepare_folder;

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Inspection {
    pub out: PathBuf,
    pub profile: Profile,
    pub timeout: Duration,
    pub widths: Option<[u32; 2]>,
    /// Try each control. Unless writes are allowed, nothing but GET is then sent.
    pub taps: bool,
    /// Rules in plain words or names of sets, with the model that judges them.
    pub rules: Option<(Vec<String>, Counsel)>,
    pub allow_writes: bool,
    /// Send nothing to any host but the first page's.
    pub same_host: bool,
    /// How many links away from the first page to go.
    pub depth: usize,
    pub most_pages: usize,
}

/// What an inspection has found, before anything is accepted.
pub struct Inspected {
    /// A case for each page, named by its address.
    pub pages: Vec<CaseRecord>,
    /// What was left out, in sentences.
    pub notes: Vec<String>,
    began: Instant,
    info: RunInfo,
}

impl Inspection {
    pub fn new(out: PathBuf) -> Inspection {
        Inspection {
            out,
            profile: Profile::default(),
            timeout: Duration::from_secs(10),
            widths: None,
            taps: false,
            rules: None,
            allow_writes: false,
            same_host: false,
            depth: 0,
            most_pages: 20,
        }
    }

    fn begin(&self, subject: &str) -> Result<Inspected, Problem> {
        prepare_folder(&self.out)?;
        let started_at = format!("{:.0}", jiff::Timestamp::now());
        let info =
            RunInfo { started_at, project: format!("Inspection of {subject}"), workers: 1, ..RunInfo::default() };
        Ok(Inspected { pages: Vec::new(), notes: Vec::new(), began: Instant::now(), info })
    }

    fn setup(&self, address: &Url, number: usize) -> Result<Setup, Box<Failure>> {
        let root = Root::new(".".as_ref()).map_err(|error| Failure::new(Reason::Environment, error.to_string()))?;
        let mut setup = Setup::new(root, self.out.clone());
        (setup.timeout, setup.dead_tap) = (self.timeout, DeadTap::Warn);
        setup.counsel = self.rules.as_ref().map(|(_, counsel)| counsel.clone());
        setup.evidence = format!("{}/{number}", crate::attempts::EVIDENCE);
        address.password().inspect(|password| setup.secrets.add(password));
        Ok(setup)
    }

    /// The whole of one page, for a comparison.
    pub async fn view_of(&self, address: &Url, platform: &dyn Platform) -> Result<View, Problem> {
        let view = async {
            let mut tester = self.open(address, 1, platform, None).await?;
            let view = match tester.log().failure().cloned() {
                Some(failure) => Err(failure.into()),
                None => tester.whole_view().await,
            };
            tester.finish().await;
            view
        };
        view.await.map_err(|failure| unreadable(address, &failure.message, failure.help))
    }
}

/// An address as it may be shown and stored.
fn without_password(address: &Url) -> Url {
    let mut address = address.clone();
    let _ = address.set_password(None);
    address
}

fn unreadable(address: &Url, message: &str, help: Option<String>) -> Problem {
    Problem { help, ..Problem::new(format!("can't read {}", without_password(address)), message) }
}

/// A page that was looked at has passed until its findings are counted.
fn record_of(mut log: CaseLog, name: String, order: usize, began: Instant) -> CaseRecord {
    log.steps.iter_mut().filter(|step| step.kind == "inspect").for_each(|step| step.proves = step.ok);
    CaseRecord { name, order, duration_ms: began.elapsed().as_millis() as u64, ..log.conclude().0 }
}

impl Inspected {
    /// Fails each page that has findings, and writes the run's files.
    pub fn conclude(mut self, out: &std::path::Path) -> Result<RunResult, Problem> {
        for page in self.pages.iter_mut().filter(|page| page.verdict == Verdict::Passed && !page.findings.is_empty()) {
            (page.verdict, page.reason) = (Verdict::Failed, Some(Reason::Assertion));
            let lines = page.findings.iter().map(|finding| format!("\n- {finding}"));
            page.message = Some(format!("{}:{}", counted(page.findings.len(), "finding"), lines.collect::<String>()));
        }
        let pages = self.pages.into_iter().map(Into::into).collect();
        let result = RunResult::new(self.info, self.began.elapsed().as_millis() as u64, pages);
        Files::new(out).write(&result).map_err(|error| Problem::new("can't write the results", error))?;
        Ok(result)
    }
}
