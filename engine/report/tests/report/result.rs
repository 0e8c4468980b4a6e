//! `result.json` and the exit status.

use serde_json::{Value, json};
use truetap_evidence::{Reason, Verdict};
use truetap_report::{ExitStatus, Files, ReportError, RunResult};

use crate::sample::{assert_has, case, read, run_of, shop, unruly, with_frames, written};

fn ending_in(reasons: &[Option<Reason>]) -> RunResult {
    run_of(reasons.iter().enumerate().map(|(order, &reason)| case(order, reason)))
}

#[test]
fn the_file_has_the_documented_fields() {
    let json: Value = serde_json::from_str(&read(written(&shop()), "result.json")).unwrap();
    assert_eq!([&json["format"], &json["model_calls"], &json["project"]], [&json!(1), &json!(0), &json!("shop")]);
    assert_eq!(
        json["counts"],
        json!({ "total": 7, "passed": 1, "failed": 2, "uncertain": 1, "excluded": 1, "broken": 1, "never_ran": 1 })
    );
    assert_eq!(json["cases"][1]["steps"][2]["box"], json!([320.0, 360.0, 128.0, 72.0]));
}

#[test]
fn a_run_loads_back_unchanged_from_its_file_or_folder() {
    for run in [shop(), unruly()] {
        let folder = written(&run);
        assert_eq!(RunResult::load(folder.path()).unwrap(), run);
        assert_eq!(RunResult::load(&folder.path().join("result.json")).unwrap(), run);
    }
}

#[test]
fn cases_are_put_in_order() {
    let run = run_of([case(2, None), case(0, None), case(1, None)]);
    assert_eq!(run.cases.iter().map(|case| case.order).collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn a_file_that_is_not_a_known_result_is_refused_clearly() {
    let folder = tempfile::tempdir().unwrap();
    let error = || RunResult::load(folder.path()).unwrap_err().to_string();
    assert_has(&error(), &["can't read", "result.json"]);
    for (json, words) in [
        (r#"{ "format": 2, "cases": "elsewhere" }"#, "has format 2, but this Truetap reads up to format 1"),
        (r#"{ "format": 1, "cas"#, "is not the result of a Truetap run"),
        (r#"{ "format": 1 }"#, "is not the result of a Truetap run"),
    ] {
        std::fs::write(folder.path().join("result.json"), json).unwrap();
        assert_has(&error(), &[words]);
    }
}

#[test]
fn a_picture_outside_the_folder_is_refused() {
    let elsewhere = written(&shop());
    let absolute = elsewhere.path().join("actual.png");
    for path in ["../actual.png", absolute.to_str().unwrap(), "link/actual.png"] {
        let folder = written(&run_of([with_frames(case(0, None), &[path])]));
        std::os::unix::fs::symlink(elsewhere.path(), folder.path().join("link")).unwrap();
        assert!(matches!(RunResult::load(folder.path()), Err(ReportError::PictureOutside { .. })), "{path}");
    }
}

#[test]
fn the_exit_status_follows_the_worst_case() {
    let status = |reasons: &[Option<Reason>]| ending_in(reasons).exit_status(&[], &[]) as u8;
    assert_eq!(status(&[None, Some(Reason::Skipped)]), 0);
    assert_eq!(status(&[None, Some(Reason::NoAssertion), Some(Reason::DeadTap)]), 1);
    assert_eq!(status(&[]), 2);
    for reason in [Reason::NoAssertion, Reason::ScriptError, Reason::Cancelled] {
        assert_eq!(status(&[None, Some(reason)]), 3, "{reason:?}");
    }
}

#[test]
fn only_what_is_allowed_is_set_aside() {
    let run = ending_in(&[None, Some(Reason::NoBaseline), Some(Reason::MockUnused)]);
    assert_eq!(run.exit_status(&[Verdict::Uncertain], &[]), ExitStatus::Passed);
    assert_eq!(run.exit_status(&[], &[Reason::NoBaseline, Reason::MockUnused]), ExitStatus::Passed);
    assert_eq!(run.exit_status(&[Verdict::Broken], &[Reason::NoBaseline]), ExitStatus::Inconclusive);
}

#[test]
fn a_file_that_cannot_be_written_is_named_and_the_others_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("junit.xml")).unwrap();
    assert_has(&Files::new(folder.path()).write(&shop()).unwrap_err().to_string(), &["can't write", "junit.xml"]);
    assert!(folder.path().join("result.json").is_file() && folder.path().join("report.html").is_file());
}
