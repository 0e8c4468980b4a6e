//! One case, from its first attempt to its record.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use truetap_bindings::{Attempt, Limits, run_case};
use truetap_driver::Profile;
use truetap_evidence::{CaseLog, CaseRecord, Failure, Reason, Verdict};
use truetap_report::RunEvent;
use truetap_steps::{Setup, Tester};

use crate::Case;
use crate::run::Run;

pub(crate) const EVIDENCE: &str = "evidence";
const NOT_RETRIED: &str =
    "it was not retried, as it had sent a request other than GET; `retry_writes: true` allows that";

impl Run<'_> {
    /// The record of a case that was never begun.
    pub fn unstarted(&self, case: &Case, verdict: Verdict, reason: Reason, message: String) -> CaseRecord {
        self.complete(
            case,
            CaseRecord { verdict, reason: Some(reason), message: Some(message), ..CaseRecord::default() },
        )
    }

    fn complete(&self, case: &Case, record: CaseRecord) -> CaseRecord {
        let (name, file, tags) = (case.name.clone(), case.test.file.clone(), case.test.options.tags.clone());
        let mut record = CaseRecord { name, file, line: case.test.site.line, order: case.order, tags, ..record };
        self.plan.inputs.secrets.mask_record(&mut record);
        record
    }

    pub fn run_with_retries(&self, case: &Case) -> CaseRecord {
        let began = Instant::now();
        let mut retried: Vec<String> = Vec::new();
        let retries = self.plan.settings.retries as usize;
        // What a live write did can't be taken back, so a second attempt would not be the same case.
        let is_repeatable = |log: &CaseLog| !log.wrote || case.test.options.retry_writes;
        let log = loop {
            let log = self.attempt(case);
            let may_retry = retried.len() < retries && is_repeatable(&log);
            let Some(failure) = log.failure().filter(|failure| failure.passing && may_retry && !self.is_cancelled())
            else {
                break log;
            };
            self.emit(RunEvent::CaseRetrying {
                order: case.order,
                name: self.plan.mask(&case.name),
                message: self.plan.mask(&failure.message),
            });
            retried.push(failure.message.clone());
        };
        let is_held_back =
            log.failure().is_some_and(|failure| failure.passing) && retried.len() < retries && !is_repeatable(&log);
        let (mut record, site) = log.conclude();
        if is_held_back {
            let advice = record.help.iter().map(String::as_str).chain([NOT_RETRIED]);
            record.help = Some(advice.collect::<Vec<_>>().join("\n"));
        }
        let site = (record.verdict != Verdict::Passed).then(|| site.unwrap_or_else(|| case.test.site.clone()));
        let excerpt = site.and_then(|site| self.plan.scripts.excerpt(&site));
        let flaky = record.verdict == Verdict::Passed && !retried.is_empty();
        self.complete(
            case,
            CaseRecord { excerpt, flaky, retried, duration_ms: began.elapsed().as_millis() as u64, ..record },
        )
    }

    fn attempt(&self, case: &Case) -> CaseLog {
        let (plan, options) = (self.plan, &case.test.options);
        let mut setup = Setup::new(plan.project.root.clone(), self.options.out.clone());
        setup.evidence = format!("{EVIDENCE}/{}", case.order + 1);
        (setup.base_url, setup.timeout) = (plan.settings.base_url.clone(), plan.settings.timeout);
        (setup.dead_tap, setup.ignore_requests) =
            (options.dead_tap.unwrap_or(plan.settings.dead_tap), plan.settings.ignore_requests.clone());
        (setup.update_baselines, setup.secrets) = (self.options.update_baselines, plan.inputs.secrets.clone());
        let downloads = std::path::absolute(setup.out.join(&setup.evidence).join("downloads")).ok();
        let profile = Profile { frames: self.options.trace, downloads, ..options.profile.clone() };

        let failed = |failure| {
            let mut log = CaseLog::default();
            log.fail(failure);
            log
        };
        let (tester, calls) = match self.runtime.block_on(Tester::open(self.platform, profile, setup)) {
            Ok(opened) => opened,
            Err(failure) => return failed(*failure),
        };
        let limits = Limits {
            time: options.limit_ms.map_or(plan.settings.limit, Duration::from_millis),
            cancelled: self.options.cancelled.clone(),
        };
        let attempt = Attempt {
            scripts: &plan.scripts,
            test: &case.test,
            row: case.row,
            inputs: &plan.inputs,
            limits,
            runtime: self.runtime.clone(),
        };
        // A fault in the interpreter or in Truetap itself costs one case, not the run.
        catch_unwind(AssertUnwindSafe(|| run_case(attempt, tester, calls))).unwrap_or_else(|_| {
            failed(Failure::script("Truetap failed while it ran this case; please report it, with the message above"))
        })
    }
}
