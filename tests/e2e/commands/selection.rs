//! `list`, and choosing cases by path, tag and name.

use serde_json::{Value, json};
use truetap_tests::Project;

fn project() -> Project {
    let project = Project::of_script(
        r#"test("Pay (by card)", #{ tags: ["smoke", "money"] }, || assert(true));
        test("search", #{ tags: "smoke", data: [1, 2] }, |row| assert(true));
        test("refund", #{ tags: ["money"], skip: "not built" }, || assert(true));"#,
    );
    project.write("cases/more/login.rhai", r#"test("login", || assert(true));"#);
    project
}

#[test]
fn filters_leave_the_cases_that_match() {
    let project = project();
    let choices: [(&[&str], &[&str]); 9] = [
        (&[], &["Pay (by card)", "search [1]", "search [2]", "refund", "login"]),
        (&["cases/more", "cases/more/login.rhai"], &["login"]),
        (&["--tag", "money"], &["Pay (by card)", "refund"]),
        (&["--tag", "absent,Money"], &["Pay (by card)", "refund"]),
        (&["--tag", "money", "--grep", "^r"], &["refund"]),
        (&["--grep", "pay (by"], &["Pay (by card)"]),
        (&["--grep", "login|refund"], &["refund", "login"]),
        (&["--grep", "search [2]"], &["search [2]"]),
        (&["--tag", "smoke", "--shard", "2/2"], &["search [1]"]),
    ];
    for (arguments, expected) in choices {
        let outcome = project.truetap(&[&["list", "--json"], arguments].concat());
        let listed: Value = serde_json::from_str(&outcome.assert_status(0).text).unwrap();
        let names: Value = listed["cases"].as_array().unwrap().iter().map(|case| case["name"].clone()).collect();
        assert_eq!(names, json!(expected), "{arguments:?}");
    }
    assert_eq!(project.run(&["--tag", "smoke", "--grep", "pay"]).assert_status(0).names(), ["Pay (by card)"]);
}

#[test]
fn list_shows_the_whole_project_from_any_of_its_folders() {
    let project = project();
    let output = project.command(&["list"]).current_dir(project.path().join("cases/more")).output().unwrap();
    project
        .outcome(output)
        .assert_says("cases/main.rhai:3  refund  #money  (excluded, skipped: not built)")
        .assert_says("4 of 5 can run");
}

#[test]
fn choosing_nothing_is_bad_usage() {
    let project = project();
    let choices: [(&[&str], &str); 5] = [
        (&["--tag", "slow", "--grep", "pay"], r#"no case has the tag slow and a name that matches "pay""#),
        (&["cases/absent.rhai"], "can't read cases/absent.rhai"),
        (&["truetap.toml"], "neither a .rhai file nor a folder"),
        (&["--shard", "3/2"], "there is no shard 3/2"),
        (&["--env", "staging"], "truetap.toml has no [env.staging]"),
    ];
    for (arguments, words) in choices {
        project.run(arguments).assert_status(2).assert_says(words);
    }
    Project::with(&[("truetap.toml", "")]).run(&[]).assert_status(2).assert_says("`truetap init` starts a project");
    Project::of_script("// Later.").run(&[]).assert_status(2).assert_says("the scripts declare no test");
}
