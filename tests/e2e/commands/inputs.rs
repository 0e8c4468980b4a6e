//! Environments, `param`, `unique`, `json` and `print`.

use std::collections::HashSet;

use serde_json::json;
use truetap_tests::{ClosedPort, Project};

#[test]
fn a_flag_beats_the_environment_which_beats_the_project() {
    let project = Project::of_script(
        r#"test("values", || {
            open("/page.html");
            assert_eq([param("a"), param("b"), param("c"), param("d", 4)], ["project", "staging", "x=y", 4]);
        });
        test("lacks one", || param("d"));"#,
    );
    let closed = ClosedPort::hold();
    let settings = format!(
        "base_url = '{}'\ntimeout_ms = 60000\nwokers = 2\nparams = {{ a = 'project', b = 'project' }}\n\
         [env.staging]\nbase_url = '{}'\nparams = {{ b = 'staging', c = 'staging' }}",
        closed.url, project.site.url
    );
    project.write("truetap.toml", settings);
    let outcome = project.truetap(&["run", "--out", "out", "--env", "staging", "--param", "c=x=y"]);
    outcome
        .assert_verdicts(&["passed", "broken precondition"])
        .assert_says("pass --param d=")
        .assert_says("`wokers` is not a setting; did you mean `workers`?");
    assert_eq!(outcome.result["env"], "staging");
}

#[test]
fn unique_values_never_repeat() {
    let project = Project::of_script(
        r#"test("buyer", #{ data: [1, 2] }, |row| { print(unique("buyer")); print(unique("buyer")); assert(true); });"#,
    );
    let runs = [project.run(&[]), project.run(&[])];
    let printed = runs.iter().flat_map(|run| run.cases()).flat_map(|case| case["printed"].as_array().unwrap());
    let values: HashSet<&str> = printed.map(|value| value.as_str().unwrap()).collect();
    assert_eq!(values.len(), 8);
    assert!(values.iter().all(|value| value.starts_with("buyer-")));
}

#[test]
fn json_becomes_script_values() {
    let project = Project::of_script(
        r#"
        test("reads", || assert_eq(json(`{"a": [1, 2.5, null], "b": "é"}`), #{ a: [1, 2.5, ()], b: "é" }));
        test("refuses", || json("{"));
        "#,
    );
    project.run(&[]).assert_verdicts(&["passed", "broken script_error"]).assert_says("that is not JSON");
}

#[test]
fn what_is_printed_is_shown_with_its_case_up_to_a_limit() {
    let project = Project::of_script(
        r#"
        test("prints", || {
            print("before any step");
            mock("/mocked", |request| { print("from a mock"); #{ body: "Mocked" } });
            open("/mocked");
            assert("Mocked");
        });
        test("chatters", || { for line in 0..1000 { print(line); } assert(true); });
        "#,
    );
    let outcome = project.run(&[]);
    outcome.assert_status(0).assert_says("print: before any step").assert_says("only the first 200 prints are kept");
    assert_eq!(outcome.cases()[0]["printed"], json!(["before any step", "from a mock"]));
    assert_eq!(outcome.cases()[0]["steps"][1]["console"], json!([{ "level": "script", "text": "from a mock" }]));
    assert!(project.read("out/junit.xml").contains("before any step"));
}
