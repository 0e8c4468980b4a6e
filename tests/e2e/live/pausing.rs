//! `run --pause-on-failure`.

use truetap_tests::Dialogue;

use super::shop;

#[test]
fn the_page_can_be_explored_at_the_failing_step_and_the_verdict_stands() {
    let project = shop();
    let script = r#"fn note() { value_of("Note") }
        after_each(|| open("/two.html"));
        test("fails", || { open("/shelf.html"); fill("Note", "kept"); assert("Saved", #{ timeout_ms: 0 }); });
        test("passes", || { open("/one.html"); assert("Page one"); });"#;
    project.write("cases/main.rhai", script);
    let mut dialogue = Dialogue::through_pipes(project.run_command(&["--pause-on-failure"]));
    assert!(dialogue.hear(":continue").contains("cases/main.rhai:3"));
    dialogue.say("note()").hear("= \"kept\"");
    dialogue.say("tap(\"Save\"); assert(\"Saved\")").hear("✓ assert");
    dialogue.say(":continue");

    let outcome = project.outcome(dialogue.finish());
    outcome.assert_verdicts(&["failed assertion", "passed"]).assert_status(1);
    let kinds: Vec<_> = outcome.cases()[0]["steps"].as_array().unwrap().iter().map(|step| &step["kind"]).collect();
    assert_eq!(kinds, ["open", "fill", "assert", "open"]);
}
