//! A run as JUnit XML: a suite for each script.

use std::collections::BTreeMap;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};
use truetap_evidence::{CaseRecord, Verdict};

use crate::text::{first_line, outcome, place};
use crate::{RunResult, Shard, printable, printable_lines};

pub fn report(result: &RunResult) -> Report {
    let mut by_file = BTreeMap::<&str, Vec<&CaseRecord>>::new();
    for case in &result.cases {
        by_file.entry(&case.file).or_default().push(case);
    }
    let mut report = Report::new(printable(&result.info.project));
    report.timestamp = result.info.started_at.parse().ok();
    report.set_time(Duration::from_millis(result.duration_ms));
    for (file, cases) in by_file {
        let mut suite = TestSuite::new(printable(file));
        suite.set_time(cases.iter().map(|case| Duration::from_millis(case.duration_ms)).sum());
        suite.add_test_cases(cases.into_iter().map(test_case));
        report.add_test_suite(suite);
    }
    if !result.missing_shards.is_empty() {
        let mut suite = TestSuite::new("missing shards");
        suite.add_test_cases(result.missing_shards.iter().map(missing_shard));
        report.add_test_suite(suite);
    }
    report
}

fn test_case(case: &CaseRecord) -> TestCase {
    let mut test = TestCase::new(printable(&case.name), status(case));
    test.set_classname(printable(&case.file))
        .set_time(Duration::from_millis(case.duration_ms))
        .set_assertions(case.steps.iter().filter(|step| step.proves).count());
    test.extra.insert("file".into(), printable(&case.file).into());
    test.extra.insert("line".into(), case.line.to_string().into());
    test.add_properties(case.tags.iter().map(|tag| quick_junit::Property::new("tag", printable(tag))));
    let findings = case.findings.iter().map(|finding| format!("{}: {}", finding.kind.name(), finding.message));
    let rests_on = case.rests_on.iter().map(|stand_ins| format!("This pass rests on {stand_ins}."));
    let diagnosis = case.diagnosis.iter().map(|it| format!("{}: {}\nNext: {}", it.cause.words(), it.summary, it.next));
    let output: Vec<String> = rests_on.chain(diagnosis).chain(case.printed.iter().cloned()).chain(findings).collect();
    if !output.is_empty() {
        test.set_system_out(printable_lines(&output.join("\n")));
    }
    test
}

fn status(case: &CaseRecord) -> TestCaseStatus {
    let mut status = match case.verdict {
        Verdict::Passed => TestCaseStatus::success(),
        Verdict::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        // Most CI systems show a skip as green, so a case that never ran is an error.
        Verdict::Uncertain | Verdict::Broken | Verdict::NeverRan => TestCaseStatus::non_success(NonSuccessKind::Error),
        Verdict::Excluded => TestCaseStatus::skipped(),
    };
    status
        .set_type(outcome(case))
        .set_message(case.message.as_deref().map_or_else(|| outcome(case), first_line))
        .set_description(description(case));
    status.add_reruns(case.retried.iter().map(|message| {
        let mut attempt = TestRerun::new(NonSuccessKind::Failure);
        attempt.set_type("failed: environment").set_message(printable(message));
        attempt
    }));
    status
}

fn description(case: &CaseRecord) -> String {
    let (file, line) = case.excerpt.as_ref().map_or((&case.file, case.line), |at| (&at.site.file, at.site.line));
    let parts = [
        case.message.clone(),
        Some(format!("at {}", place(file, line))),
        case.help.as_ref().map(|help| format!("help: {help}")),
    ];
    printable_lines(&parts.into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

fn missing_shard(shard: &Shard) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_type("missing_shard").set_message(format!("the results of shard {shard} were not merged"));
    TestCase::new(format!("shard {shard}"), status)
}
