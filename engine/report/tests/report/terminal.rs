//! The terminal's view, as a pipe gets it.

use std::path::Path;
use std::sync::Arc;

use truetap_evidence::{Excerpt, Reason};
use truetap_report::{Reporter, RunEvent, RunResult, Terminal, render_problem};
use truetap_types::Site;

use crate::sample::{UNRULY, UNRULY_SHOWN, assert_has, case, read, run_of, shop, unruly};

fn events(run: RunResult) -> Vec<RunEvent> {
    let mut events = vec![RunEvent::Started { info: run.info.clone(), total: run.cases.len() }];
    for case in &run.cases {
        let (order, name) = (case.order, &case.name);
        events.push(RunEvent::CaseStarted { order, name: name.clone() });
        events.extend(case.retried.iter().cloned().map(|message| RunEvent::CaseRetrying {
            order,
            name: name.clone(),
            message,
        }));
        events.push(RunEvent::CaseFinished(case.clone()));
    }
    events.push(RunEvent::Finished(Arc::new(run)));
    events
}

fn printed(events: &[RunEvent]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let log = std::fs::File::create(folder.path().join("log")).unwrap();
    let mut terminal = Terminal::plain(Path::new("/runs/latest"), log);
    events.iter().for_each(|event| terminal.report(event).unwrap());
    read(&folder, "log")
}

fn drawn(line: u32, column: u32, first_line: u32, lines: &[&str]) -> String {
    let site = Site { file: "a.rhai".into(), line, column };
    let excerpt = Excerpt { site, first_line, lines: lines.iter().map(|line| line.to_string()).collect() };
    console::strip_ansi_codes(&render_problem("a.rhai doesn't load", "wrong", None, Some(&excerpt))).into_owned()
}

#[test]
fn a_run_reads_as_expected() {
    let output = printed(&events(shop()));
    assert!(output == include_str!("shop.txt"), "the output differs from shop.txt:\n{output}");
}

#[test]
fn both_rates_show_when_nothing_was_executable() {
    let output = printed(&events(run_of([case(0, Some(Reason::Skipped))])));
    assert_has(&output, &["Pass rate n/a (0 of 0 executable) · executable 0% (0 of 1)"]);
}

#[test]
fn long_lists_are_cut_and_missing_shards_are_named() {
    let mut run = run_of((0..13).map(|order| case(order, Some(Reason::Assertion))));
    run.missing_shards = vec!["2/2".parse().unwrap()];
    assert_has(&printed(&[RunEvent::Finished(Arc::new(run))]), &["and 3 more in the report", "shard 2/2 is missing"]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let mut events = events(unruly());
    events.push(RunEvent::Warning(UNRULY.into()));
    let output = printed(&events);
    assert!(!output.contains(['\u{1b}', '\0', '\u{202e}']), "{output:?}");
    assert_has(&output, &[&format!("✗ {UNRULY_SHOWN}   failed: assertion")]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut terminal = Terminal::plain(Path::new("out"), writer);
    assert!(events(shop()).iter().all(|event| terminal.report(event).is_ok()));
}

#[test]
fn the_mark_covers_one_call_after_wide_characters() {
    let drawing = drawn(120, 15, 120, &[r#"fill("名", 1); tap(");"); back();"#]);
    assert_has(&drawing, &["[a.rhai:120:15]", &format!("·{}─────┬────\n", " ".repeat(16))]);
}

#[test]
fn an_excerpt_that_points_nowhere_still_gives_the_message() {
    let long = "x".repeat(100_000);
    for drawing in [
        drawn(0, 0, 0, &[]),
        drawn(9, 1, 1, &["tap();"]),
        drawn(1, 1, 5, &["tap();"]),
        drawn(1, 99, 1, &["tap("]),
        drawn(2, 0, 1, &["", "", ""]),
        drawn(u32::MAX, u32::MAX, u32::MAX, &["é"]),
        drawn(2, 50_000, 1, &[&long, &long, &long]),
    ] {
        assert_has(&drawing, &["✗ a.rhai doesn't load\n", "wrong"]);
        assert!(drawing.len() < 2000, "{drawing}");
    }
}
