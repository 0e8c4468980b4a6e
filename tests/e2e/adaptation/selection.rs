//! Which cases there are, in which regions, and which of them can run.

use super::project;

const REGIONS: &str = r#"region("US", #{ locale: "en-US" }); region("JP", #{ locale: "ja-JP" }); account("ada", #{});"#;

#[test]
fn a_region_that_is_asked_for_takes_the_tests_that_allow_it() {
    let project = project(
        REGIONS,
        r#"test("anywhere", || assert_eq(js("navigator.language"), "ja-JP"));
        test("both", #{ regions: ["US", "JP"], data: [1, 2] }, |row| assert_eq(region().name, "JP"));
        test("at home", #{ regions: ["US"] }, || assert(false));"#,
    );
    let outcome = project.run(&["--region", "jp"]);
    assert_eq!(outcome.assert_status(0).names(), ["anywhere [JP]", "both [JP] [1]", "both [JP] [2]"]);
    project.run(&["--region", "JPN"]).assert_status(2).assert_says("did you mean `JP`?");
}

#[test]
fn each_region_has_its_own_baselines() {
    let project = project(REGIONS, r#"test("looks", || { open(`/reply?body=${region().name}`); diff("front"); });"#);
    project.run(&["--region", "US", "--update"]).assert_status(0);
    project.run(&["--region", "US", "--region", "JP"]).assert_verdicts(&["passed", "uncertain no_baseline"]);
}

#[test]
fn the_list_and_the_summary_keep_apart_why_cases_do_not_run() {
    let project = project(
        REGIONS,
        r#"test("runs", #{ account: "ada" }, || assert(true));
        test("nobody", #{ account: "zed" }, || assert(true));
        test("phone", #{ platforms: ["ios"] }, || assert(true));
        test("misspelt", #{ acount: "ada" }, || assert(true));
        test("lost", || go_to("nowhere"));"#,
    );
    project
        .truetap(&["list"])
        .assert_says("runs  as ada")
        .assert_says("nobody  (excluded, precondition: no account")
        .assert_says("phone  (excluded, unsupported")
        .assert_says("misspelt  (broken, script_error")
        .assert_says("2 of 5 can run, 2 excluded, 1 broken");
    project
        .run(&[])
        .assert_says("1 passed, 2 excluded, 2 broken")
        .assert_says("Pass rate 100% (1 of 1 executable) · executable 20% (1 of 5)");

    let without_browser = project.run_command(&[]).env("TRUETAP_BROWSER", project.path().join("absent")).output();
    project.outcome(without_browser.unwrap()).assert_says("2 excluded, 1 broken, 2 never ran");
}
