//! Which pictures `report.html` holds.

use base64::prelude::{BASE64_STANDARD, Engine};
use tempfile::TempDir;
use truetap_evidence::Reason;
use truetap_report::Files;

use crate::sample::{case, paint, read, run_of, shop, with_frames, write_into, written};

fn encoded(folder: &TempDir, path: &str) -> String {
    BASE64_STANDARD.encode(std::fs::read(folder.path().join(path)).unwrap())
}

#[test]
fn a_frame_that_steps_share_is_embedded_once() {
    let folder = written(&shop());
    assert_eq!(read(&folder, "report.html").matches(&encoded(&folder, "frames/1.jpg")).count(), 1);
}

#[test]
fn the_failed_step_is_first_in_line_for_the_budget() {
    let folder = written(&shop());
    let mut failed = with_frames(case(1, Some(Reason::Assertion)), &["frames/1.jpg", "frames/2.jpg"]);
    failed.steps[1].ok = false;
    let run = run_of([with_frames(case(0, None), &["actual.png"]), failed]);
    let budget = encoded(&folder, "frames/2.jpg").len() as u64;
    Files::new(folder.path()).with_picture_budget(budget).write(&run).unwrap();

    let page = read(&folder, "report.html");
    let is_embedded = |path| page.contains(&encoded(&folder, path));
    assert_eq!(["actual.png", "frames/1.jpg", "frames/2.jpg"].map(is_embedded), [false, false, true]);
}

#[test]
fn nothing_but_the_runs_own_pictures_is_embedded() {
    let folder = TempDir::new().unwrap();
    let out = folder.path().join("run");
    paint(folder.path(), "private.png", 7);
    std::fs::create_dir(&out).unwrap();
    std::fs::write(out.join("notes.txt"), "not a picture").unwrap();
    write_into(&out, &run_of([with_frames(case(0, None), &["../private.png", "notes.txt", "gone.png"])]));
    assert!(read(&out, "report.html").contains(r#""embedded":[],"linked":[]"#));
}
