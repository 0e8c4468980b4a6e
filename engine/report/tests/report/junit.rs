//! `junit.xml`, read back as a CI system would.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus};

use crate::sample::{UNRULY_SHOWN, assert_has, read, shop, unruly, written};

fn cases(report: &Report) -> impl Iterator<Item = &TestCase> {
    report.test_suites.iter().flat_map(|suite| &suite.test_cases)
}

#[test]
fn only_a_passed_case_looks_passed() {
    let report = Report::deserialize_from_str(&read(written(&shop()), "junit.xml")).unwrap();
    let shown = |case: &TestCase| match &case.status {
        TestCaseStatus::Success { flaky_runs } => format!("passed after {}", flaky_runs.len()),
        TestCaseStatus::NonSuccess { kind: NonSuccessKind::Failure, .. } => "failure".into(),
        TestCaseStatus::NonSuccess { kind: NonSuccessKind::Error, .. } => "error".into(),
        TestCaseStatus::Skipped { .. } => "skipped".into(),
    };
    assert_eq!(
        cases(&report).map(|case| format!("{}: {}", case.name.as_str(), shown(case))).collect::<Vec<_>>(),
        [
            "a member pays [JP]: failure",
            "the cart looks the same: failure",
            "search finds a mug: passed after 1",
            "browsing: error",
            "deleting: error",
            "gift cards: skipped",
            "returns: error",
        ]
    );
    assert_eq!((report.tests, report.failures, report.errors, report.skipped), (7, 2, 3, 1));
}

#[test]
fn a_failure_has_its_reason_place_and_help() {
    assert_has(
        &read(written(&shop()), "junit.xml"),
        &["type=\"failed: target_blocked\"", "at cases/checkout.rhai:9\nhelp: close it first", "2026-03-02T09:30:00"],
    );
}

#[test]
fn markup_and_control_characters_stay_text() {
    let xml = read(written(&unruly()), "junit.xml");
    assert!(!xml.contains(['\u{1b}', '\0', '\u{202e}']) && !xml.contains("<img"), "{xml}");
    let report = Report::deserialize_from_str(&xml).unwrap();
    assert_eq!(cases(&report).map(|case| case.name.as_str()).collect::<Vec<_>>(), [UNRULY_SHOWN]);
}
