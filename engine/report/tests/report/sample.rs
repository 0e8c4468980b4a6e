//! Runs to report on.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use tempfile::TempDir;
use truetap_evidence::{CaseRecord, FrameRecord, Reason, StepRecord, Verdict};
use truetap_report::{Files, Reporter, RunEvent, RunInfo, RunResult};
use truetap_types::Size;

/// Markup for HTML and XML, then escapes for a terminal, then a character that reverses what follows.
pub const UNRULY: &str = "</script><!--<script><img id=\"made\" src=x>&amp;]]>\u{1b}[2J\0\u{202e}";
pub const UNRULY_SHOWN: &str = r#"</script><!--<script><img id="made" src=x>&amp;]]>\u{1b}[2J\u{0}\u{202e}"#;

pub fn info() -> RunInfo {
    RunInfo {
        started_at: "2026-03-02T09:30:00Z".into(),
        project: "shop".into(),
        base_url: Some("http://shop.test".into()),
        workers: 2,
        ..RunInfo::default()
    }
}

pub fn run_of(cases: impl IntoIterator<Item = CaseRecord>) -> RunResult {
    RunResult::new(info(), 4200, cases.into_iter().map(Arc::new).collect())
}

/// A case that ended for `reason`, or passed.
pub fn case(order: usize, reason: Option<Reason>) -> CaseRecord {
    let verdict = reason.map_or(Verdict::Passed, Reason::verdict);
    CaseRecord {
        name: format!("case {order}"),
        file: "cases/a.rhai".into(),
        order,
        verdict,
        reason,
        ..CaseRecord::default()
    }
}

pub fn with_frames(case: CaseRecord, paths: &[&str]) -> CaseRecord {
    let frame = |path: &&str| Some(FrameRecord { path: path.to_string(), viewport: Size::default() });
    let steps = paths.iter().map(|path| StepRecord { ok: true, frame: frame(path), ..StepRecord::default() }).collect();
    CaseRecord { steps, ..case }
}

/// A picture of one grey, half the size of the default viewport.
pub fn paint(folder: &Path, path: &str, grey: u8) {
    let path = folder.join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    image::GrayImage::from_pixel(640, 360, image::Luma([grey])).save(path).unwrap();
}

/// One case of each verdict, and one more that fails a diff.
pub fn shop() -> RunResult {
    run_of(serde_json::from_str::<Vec<CaseRecord>>(include_str!("shop.json")).unwrap())
}

/// A case with `UNRULY` wherever a script or a page can put words.
pub fn unruly() -> RunResult {
    let text = UNRULY;
    let case = json!({
        "name": text, "file": text, "tags": [text], "verdict": "failed", "reason": "assertion", "message": text,
        "help": text, "retried": [text],
        "excerpt": { "file": text, "line": 1, "column": 1, "first_line": 1, "lines": [text] },
        "steps": [{
            "title": text, "file": text, "line": 1, "column": 1, "groups": [text], "message": text,
            "requests": [{ "method": text, "url": text, "error": text }], "console": [{ "level": text, "text": text }]
        }],
        "findings": [{ "kind": "js_error", "message": text, "step": 0 }],
        "mocks": [{ "pattern": text, "file": text, "line": 1, "column": 1, "hits": 0, "optional": false }]
    });
    let info = RunInfo { project: text.into(), base_url: Some(text.into()), env: Some(text.into()), ..info() };
    RunResult { info, ..run_of([serde_json::from_value(case).unwrap()]) }
}

pub fn write_into(folder: &Path, run: &RunResult) {
    Files::new(folder).report(&RunEvent::Finished(Arc::new(run.clone()))).unwrap();
}

/// A new folder with the run's three files, and the pictures that `shop` names.
pub fn written(run: &RunResult) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (index, path) in ["frames/1.jpg", "frames/2.jpg", "expected.png", "actual.png", "marked.png"].iter().enumerate()
    {
        paint(folder.path(), path, 40 * index as u8);
    }
    write_into(folder.path(), run);
    folder
}

pub fn read(folder: impl AsRef<Path>, name: &str) -> String {
    std::fs::read_to_string(folder.as_ref().join(name)).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
