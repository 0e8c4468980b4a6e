//! A mistake takes down only the cases that need what it is in.

use super::project;

#[test]
fn a_duplicate_or_wrong_declaration_excludes_only_its_cases() {
    let project = project(
        r#"account("ada", #{});
        entry("home", || {});
        region("HU", #{ timezone: "Budapest" });
        account("bob", #{});"#,
        r#"test("ada", #{ account: "ada" }, || assert(true));
        test("home", || { go_to("home"); assert(true); });
        test("abroad", #{ regions: ["HU"] }, || assert(true));
        test("bob", #{ account: "bob" }, || assert(true));"#,
    );
    project.write("adapt/twin.rhai", "account(\"ada\", #{});\nentry(\"home\", || {});");
    project.write("cases/own.rhai", r#"entry("home", || {}); test("own", || { go_to("home"); assert(true); });"#);
    let excluded = "excluded precondition";
    project
        .run(&[])
        .assert_verdicts(&[excluded, excluded, excluded, "passed", "passed"])
        .assert_says("adapt/site.rhai:1 and adapt/twin.rhai:1")
        .assert_says("adapt/site.rhai:2 and adapt/twin.rhai:2")
        .assert_says(r#""Budapest" is not a time zone"#)
        .assert_status(3);
}

#[test]
fn a_file_that_does_not_load_is_one_broken_case_and_the_others_run() {
    let project = project("account(\"ada\", #{}", r#"test("guest", || assert(true));"#);
    project.write("cases/member.rhai", r#"test("member", #{ account: "ada" }, || assert(true));"#);
    project.write("cases/round.rhai", r#"import "lib/a"; test("one", || {}); test("two", || {});"#);
    project.write("lib/a.rhai", r#"import "lib/b";"#);
    project.write("lib/b.rhai", r#"import "lib/a";"#);
    project
        .run(&[])
        .assert_verdicts(&["passed", "excluded precondition", "broken script_error"])
        .assert_says("adapt/site.rhai doesn't load")
        .assert_says("lib/a.rhai → lib/b.rhai → lib/a.rhai")
        .assert_status(2);
}

#[test]
fn variables_of_the_adaptation_are_fresh_for_each_case() {
    let project = project(
        r#"let visits = 0; entry("count", || { visits += 1; visits });"#,
        r#"test("counts", #{ data: [1, 2] }, |row| assert_eq([go_to("count"), go_to("count")], [1, 2]));"#,
    );
    project.run(&["--workers", "1"]).assert_verdicts(&["passed"; 2]);
}
