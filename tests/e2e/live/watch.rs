//! `run --watch`.

use rustix::process::Signal;
use truetap_tests::{Dialogue, Project};

use super::{entry_to, shop};

const WAITING: &str = "Watching for changes";
const CASES: &str = r#"
test("enters", || { go_to("start"); assert_eq(text_of(#{ role: "heading" }), "Page two"); });
test("stays out", || assert(true));
"#;

fn watch(project: &Project) -> Dialogue {
    Dialogue::through_pipes(project.run_command(&["--watch", "--workers", "1"]))
}

/// The names of the cases that the next rerun has.
fn rerun(dialogue: &mut Dialogue) -> Vec<String> {
    dialogue.hear("Running");
    let lines = dialogue.hear("Pass rate");
    dialogue.hear(WAITING);
    let ended =
        lines.lines().filter_map(|line| line.strip_prefix(['✓', '✗', '-', '!', '?'])?.trim().split("   ").next());
    ended.map(str::to_owned).collect()
}

#[test]
fn a_saved_entry_reruns_its_cases_and_a_broken_one_leaves_the_last_good_version() {
    let project = shop();
    project.write("cases/main.rhai", CASES);
    let mut dialogue = watch(&project);
    assert!(dialogue.hear(WAITING).contains("2 cases in all: 1 passed, 1 failed"));

    project.write("adapt/paths.rhai", entry_to("two"));
    assert!(dialogue.hear("2 cases in all: 2 passed").contains("Running 1 case "));

    project.write("adapt/paths.rhai", entry_to("one").replace("));", ")"));
    assert!(dialogue.hear("The last good version of adapt/paths.rhai stays").contains("adapt/paths.rhai:2"));
    project.write("cases/main.rhai", CASES.replace("enters", "still enters"));
    let told = dialogue.hear("Running 1 case ") + &dialogue.hear(WAITING);
    assert!(told.contains("✓ still enters") && told.contains("adapt/paths.rhai is still at its last good"), "{told}");

    dialogue.signal(Signal::INT);
    project.outcome(dialogue.finish()).assert_status(0);
}

#[test]
fn each_kind_of_change_reruns_only_what_rests_on_it() {
    let project = shop();
    let cases = r#"
        test("rows", #{ data: "data/rows.csv" }, |row| assert(true));
        test("as ada", #{ account: "ada" }, || assert(true));
        test("abroad", #{ regions: ["US", "JP"] }, || assert(true));"#;
    let who = "account(\"ada\", #{ age: 1 });\nregion(\"US\", #{});\nregion(\"JP\", #{ yen: 1 });\n";
    project.write("cases/main.rhai", cases);
    project.write("cases/other.rhai", r#"import "lib/a" as a; test("imports", || assert(a::one() > 0));"#);
    project.write("lib/a.rhai", "fn one() { 1 }");
    project.write("data/rows.csv", "town\nOslo\nLyon\n");
    project.write("adapt/who.rhai", who);
    let mut dialogue = watch(&project);
    assert_eq!(rerun(&mut dialogue).len(), 6);

    let older = who.replace("age: 1", "age: 2");
    let changes = [
        ("data/rows.csv", "town\nOslo\nPécs\n".to_owned(), vec!["rows [2]"]),
        ("lib/a.rhai", "fn one() { 2 }".to_owned(), vec!["imports"]),
        ("adapt/who.rhai", older.clone(), vec!["as ada"]),
        ("adapt/who.rhai", older.replace("yen: 1", "yen: 2"), vec!["abroad [JP]"]),
        ("cases/main.rhai", format!("// Moved down.\n{cases}\ntest(\"new\", || assert(true));"), vec!["new"]),
    ];
    for (file, text, touched) in changes {
        project.write(file, text);
        assert_eq!(rerun(&mut dialogue), touched, "{file}");
    }
    project.write("truetap.toml", "timeout_ms = 50000");
    assert_eq!(rerun(&mut dialogue).len(), 7);
    dialogue.signal(Signal::INT);
    project.outcome(dialogue.finish()).assert_status(0);
}

#[test]
fn a_running_case_keeps_its_version_and_the_next_gets_the_new_one() {
    let project = shop();
    let cases = r#"
        test("running", || {
            http("GET", "/reply?began");
            while !http("GET", "/log").json.contains("GET /reply?go") { wait(20); }
            import "lib/late" as late;
            go_to("start");
            print(`first: ${text_of(#{ role: "heading" })}, ${late::word()}`);
            assert(true);
        });
        test("next", || { go_to("start"); print(`second: ${text_of(#{ role: "heading" })}`); assert(true); });"#;
    project.write("cases/main.rhai", cases);
    project.write("lib/late.rhai", r#"fn word() { "old" }"#);
    let mut dialogue = watch(&project);
    project.site.wait_for("GET /reply?began");
    project.write("adapt/paths.rhai", entry_to("two"));
    dialogue.hear("Reloaded adapt/paths.rhai");
    project.write("lib/late.rhai", "");
    dialogue.hear("Reloaded lib/late.rhai, which is now empty");
    let go = Project::of_script(r#"test("go", || assert_eq(http("GET", "/reply?go").status, 200));"#);
    go.truetap(&["run", "--base-url", &project.site.url]).assert_status(0);

    dialogue.hear("first: Page one, old");
    dialogue.hear("second: Page two");
    assert_eq!(rerun(&mut dialogue), ["running"]);
    dialogue.signal(Signal::INT);
    project.outcome(dialogue.finish()).assert_says("there is no function late::word").assert_status(3);
}

#[test]
fn a_deleted_file_takes_down_only_the_cases_that_need_it() {
    let project = shop();
    project.write("adapt/paths.rhai", entry_to("two"));
    project.write("cases/main.rhai", CASES);
    let mut dialogue = watch(&project);
    dialogue.hear("2 cases in all: 2 passed");
    std::fs::remove_file(project.path().join("adapt/paths.rhai")).unwrap();
    dialogue.hear("adapt/paths.rhai, which has been deleted");
    assert!(dialogue.hear("2 cases in all: 1 passed, 1 broken").contains("no entry is named \"start\""));
    dialogue.signal(Signal::INT);
    project.outcome(dialogue.finish()).assert_status(3);
}

#[test]
fn a_changed_case_whose_rerun_is_cut_short_does_not_count_as_passed() {
    let project = shop();
    project.write("cases/main.rhai", r#"test("t", || assert(true));"#);
    let mut dialogue = watch(&project);
    dialogue.hear("1 case in all: 1 passed");
    project.write("cases/main.rhai", r#"test("t", || { http("GET", "/reply?began"); wait(100000); });"#);
    project.site.wait_for("GET /reply?began");
    dialogue.signal(Signal::INT);
    project.outcome(dialogue.finish()).assert_status(3);
}
