//! The REPL, fed through a pipe.

use rustix::process::Signal;
use truetap_tests::{Dialogue, Outcome, Project};

use super::{entry_to, repl, repl_command, shop};

fn run_lines(project: &Project, lines: &str) -> Outcome {
    let mut dialogue = repl(project);
    dialogue.say(lines);
    let outcome = project.outcome(dialogue.finish());
    outcome.assert_status(0);
    outcome
}

#[test]
fn variables_functions_modules_and_the_page_outlive_a_failed_line() {
    let project = shop();
    project.write("lib/notes.rhai", r#"fn write(text) { fill("Note", text); }"#);
    let lines = r#"import "lib/notes" as notes
        let count = 20
        fn more(n) {
            n + 1
        }
        alias("押す", "tap")
        notes::write(`n${more(count)}`)
        let count = 0; tap("Absent", #{ timeout_ms: 0 })
        tap(
        1))
        :scren
        押す("Save")
        [count, value_of("Note")]"#;
    run_lines(&project, lines)
        .assert_says("nothing on the screen answers to \"Absent\"")
        .assert_says("did you mean `:screen`?")
        .assert_says("✓ tap(\"Save\")")
        .assert_says("= [20, \"n21\"]");
}

#[test]
fn a_saved_entry_applies_to_the_next_line_and_a_broken_one_leaves_the_last_good_version() {
    let project = shop();
    let mut dialogue = repl(&project);
    let go = r#"go_to("start"); text_of(#{ role: "heading" })"#;
    dialogue.say(go).hear("= \"Page one\"");

    project.write("adapt/paths.rhai", entry_to("two"));
    dialogue.hear("Reloaded adapt/paths.rhai");
    dialogue.say(go).hear("= \"Page two\"");

    project.write("adapt/paths.rhai", entry_to("one").replace("));", ")"));
    assert!(dialogue.hear("The last good version of adapt/paths.rhai stays").contains("adapt/paths.rhai:2"));
    dialogue.say(go).hear("= \"Page two\"");

    project.write("adapt/paths.rhai", entry_to("one"));
    dialogue.say(go).hear("= \"Page one\"");
    project.outcome(dialogue.finish()).assert_status(0);
}

#[test]
fn every_target_that_screen_lists_works() {
    let project = shop();
    let listed = run_lines(&project, ":screen").text;
    let targets: Vec<&str> =
        listed.lines().filter(|line| line.starts_with("  ")).flat_map(|it| it.split('"').nth(1)).collect();
    let rows = ["Remove in the row with Blue mug", "Remove in the row with Red lamp"];
    assert_eq!(targets, ["Note", rows[0], rows[1], "Save", "Save and add another", "the cart icon", "Order"]);
    let taps =
        format!("tap({:?}); assert(\"Lamp removed\")\ntap({:?}); assert(\"Cart opened\")", targets[2], targets[5]);
    assert!(!run_lines(&project, &taps).text.contains('✗'));
}

#[test]
fn why_shows_the_winner_the_losers_and_a_tie() {
    run_lines(&shop(), ":why Save\n:why Remove\n:why #{ text: \"Remove\", row: \"Red lamp\" }")
        .assert_says("→ 1. button \"Save\"")
        .assert_says("button \"Save and add another\"   no match")
        .assert_says("The first 2 tie")
        .assert_says("fails row: \"Red lamp\"");
}

#[test]
fn the_lines_that_worked_are_saved_as_a_test_that_passes() {
    let project = shop();
    let lines = r#"let note = "hi" // greeting
        fill("Note", note)
        note
        tap("Absent", #{ timeout_ms: 0 })
        tap("Save")
        :undo
        visible("Saved")
        :undo
        tap("Remove in the row with Red lamp")
        :save main
        :save lamp
        :shot shots/now"#;
    run_lines(&project, lines).assert_says("= false").assert_says("is there already").assert_says("It passes");
    let body = [
        r#"open("/shelf.html");"#,
        r#"let note = "hi"; // greeting"#,
        r#"fill("Note", note);"#,
        r#"tap("Remove in the row with Red lamp");"#,
        r#"assert("Lamp removed");"#,
    ];
    assert_eq!(project.read("cases/lamp.rhai"), format!("test(\"lamp\", || {{\n    {}\n}});\n", body.join("\n    ")));
    project.run(&[]).assert_verdicts(&["passed"]);
    assert_eq!(image::open(project.path().join("shots/now.png")).unwrap().width(), 1280);
}

#[test]
fn neither_undo_nor_save_repeats_a_write() {
    let project = shop();
    run_lines(&project, "tap(\"Order\"); assert(\"Ordered\")\ntap(\"Save\")\n:undo\n:save order")
        .assert_says("The page is left as it is")
        .assert_says("It was not tried");
    assert_eq!(project.site.requests().iter().filter(|it| *it == "POST /echo").count(), 1);
}

#[test]
fn each_account_and_region_becomes_a_test_and_keeps_the_variables() {
    let project = shop();
    let adaptation = r#"account("ada", #{}); region("JP", #{ locale: "ja-JP" });
        on_login(|account| { open("/one.html"); js(`localStorage.who = "${account.name}"`); });"#;
    project.write("adapt/who.rhai", adaptation);
    let lines = r#"let title = text_of(#{ role: "heading" })
        :account adda
        :account ada
        :region JP
        assert_eq(js("localStorage.who + ' ' + navigator.language") + title, "ada ja-JPShelf")
        :save both"#;
    run_lines(&project, lines).assert_says("did you mean `ada`?").assert_says("It passes");
    assert_eq!(project.run(&[]).assert_verdicts(&["passed", "passed"]).names(), ["both 1", "both 2 [JP]"]);
}

#[test]
fn a_mocks_closure_answers_while_the_prompt_waits() {
    let project = shop();
    let mut dialogue = repl(&project);
    dialogue.say(r#"mock("/asked", |request| #{ body: "answered" })"#);
    dialogue
        .say(r#"js("void setTimeout(() => fetch('/asked').then(it => it.text()).then(it => fetch('/' + it)), 1200)")"#);
    project.site.wait_for("GET /answered");
    project.outcome(dialogue.finish()).assert_status(0);
}

#[test]
fn a_secret_is_never_shown_or_saved_even_after_a_reload() {
    let project = shop();
    let mut command = repl_command(&project);
    command.env("PIN", "quokka-77");
    let mut dialogue = Dialogue::through_pipes(command);
    dialogue.say("secret(\"PIN\")").hear("= ");
    project.write("adapt/paths.rhai", entry_to("two"));
    dialogue.hear("Reloaded adapt/paths.rhai");
    dialogue.say("fill(\"Note\", \"quokka-77\")\nprint(value_of(\"Note\"))\n:save leak");
    let outcome = project.outcome(dialogue.finish());
    assert!(!outcome.assert_says("= \"•••\"").assert_says("has a secret written out").text.contains("quokka"));
    assert!(!project.path().join("cases/leak.rhai").exists());
}

#[test]
fn a_signal_ends_a_repl_that_waits_on_a_pipe() {
    let project = shop();
    let mut dialogue = repl(&project);
    dialogue.say("wait(100000)\nprint(\"went on\")").hear("✓ open");
    dialogue.signal(Signal::TERM);
    assert!(!project.outcome(dialogue.finish()).text.contains("went on"));
}

#[test]
fn functions_are_saved_apart_from_their_lines_and_an_open_bracket_swallows_no_command() {
    let lines =
        [r#"fn note(a) { a }"#, r#"fn note(text) { fill("Note", text) } note("hi")"#, r#"tap("Save""#, ":save notes"];
    let project = shop();
    run_lines(&project, &lines.join("\n")).assert_says("script_error").assert_says("It passes");
    assert!(project.read("cases/notes.rhai").starts_with("fn note(text) { fill(\"Note\", text) }\n\ntest("));
}

#[test]
fn a_module_outside_lib_is_followed_once_a_line_has_imported_it() {
    let project = shop();
    project.write("helpers/n.rhai", "fn n() { 41 }");
    let mut dialogue = repl(&project);
    dialogue.say("import \"helpers/n\" as n\nn::n()").hear("= 41");
    project.write("helpers/n.rhai", "fn n() { 42 }");
    dialogue.say("n::n()").hear("= 42");
    project.outcome(dialogue.finish()).assert_status(0);
}

#[test]
fn screen_names_unlabelled_boxes_by_their_rows_and_cards_by_their_titles() {
    let project = shop();
    let row = |name: &str| format!("<tr><td>{name}<td><input type=checkbox name=r><td><input type=checkbox name=w>");
    let card = |name: &str| format!("<li><small>Sale on {name}s</small><h3>{name}</h3><button>Buy</button>");
    let table = format!("<table><tr><th>Who<th>Read<th>Write{}{}</table>", row("Ida"), row("Jon"));
    project.write("site/shelf.html", format!("{table}<ul>{}{}</ul>", card("Rake"), card("Hoe")));
    let lines = r#":screen
        tick("Write in the row with Jon")
        js("[...document.querySelectorAll('input')].findIndex(box => box.checked)")"#;
    run_lines(&project, lines)
        .assert_says("tick   \"Write in the row with Jon\"")
        .assert_says("\"Buy in the row with Hoe\"")
        .assert_says("= 3");
}
