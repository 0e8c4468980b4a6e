//! Where recordings go, and what becomes of bad ones.

use truetap_tests::Project;

use super::{edit, record, replay};

const GREETS: &str = r#"test("greets", || { open("/page.html"); assert("Welcome", #{ timeout_ms: 60000 }); });"#;

#[test]
fn a_failed_recording_never_replaces_a_good_one() {
    let project = Project::of_script(GREETS);
    record(&project);
    let files = || ["har", "state.json"].map(|ending| project.read(&format!("recordings/main/greets.{ending}")));
    let good = files();
    for (ending, verdict) in
        [(r#"assert("Gone", #{ timeout_ms: 100 })"#, "failed assertion"), ("url()", "uncertain no_assertion")]
    {
        project.write("cases/main.rhai", format!(r#"test("greets", || {{ open("/page.html"); {ending}; }});"#));
        project.run(&["--record-har"]).assert_verdicts(&[verdict]);
        assert_eq!(files(), good);
        assert!(project.read("out/evidence/1/recording.har").contains("Welcome"));
    }
}

#[test]
fn cases_whose_names_come_to_the_same_keep_their_own_recordings() {
    let project =
        Project::of_script(&(GREETS.to_owned() + &GREETS.replace("greets", "Greets!").replace(".html", ".html?2")));
    for _ in 0..2 {
        record(&project);
    }
    assert_eq!(std::fs::read_dir(project.path().join("recordings/main")).unwrap().count(), 4);
    replay(&project).assert_verdicts(&["passed", "passed"]);
}

#[test]
fn a_named_recording_is_made_anew_only_by_the_case_that_made_it() {
    let project = Project::of_script(&GREETS.replace("open(", "replay(\"shared.har\"); open("));
    record(&project).assert_says("recorded shared.har");
    project.write("site/page.html", "<h1>Welcome back</h1>");
    record(&project);
    let recorded = project.read("shared.har");
    assert!(recorded.contains("Welcome back"));
    edit(&project, "greets", "borrows");
    project.write("site/page.html", "<h1>Closed</h1>");
    record(&project);
    assert_eq!(project.read("shared.har"), recorded);
}

#[test]
fn a_bad_recording_stops_its_case_alone_and_is_named() {
    let project = Project::of_script(GREETS);
    record(&project);
    let good = project.read("recordings/main/greets.har");
    project.write("cut.har", &good[..good.len() / 2]);
    project.write("page.har", "<html>");
    project.write("alone.har", &good);
    std::fs::File::create(project.path().join("huge.har")).unwrap().set_len(600 << 20).unwrap();
    let cases = ["cut", "page", "alone", "huge", "absent", "../outside"]
        .map(|name| GREETS.replace("greets", name).replace("open(", &format!("replay(\"{name}.har\"); open(")));
    project.write("cases/main.rhai", cases.concat() + &GREETS.replace("greets", "unrecorded") + GREETS);
    let outcome = replay(&project);
    outcome.assert_verdicts(&[&["broken script_error"; 6][..], &["broken precondition", "passed"]].concat());
    let expected = [
        "cut.har is cut short",
        "page.har is not a HAR file: expected value at line 1 column 1",
        "alone.har needs its side file: can't read \"alone.state.json\"",
        "\"huge.har\" is larger than the limit of 512 MB",
        "can't read \"absent.har\"",
        "leaves the project",
        "no recording at recordings/main/unrecorded.har",
    ];
    for (case, words) in outcome.cases().iter().zip(expected) {
        assert!(case["message"].as_str().unwrap().contains(words), "{words} is not in {}", case["message"]);
    }
}
