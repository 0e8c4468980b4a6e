//! `before_each`, `after_each` and `step`.

use serde_json::{Value, json};
use truetap_tests::Project;

#[test]
fn hooks_surround_every_test_of_their_own_file_wherever_they_are_declared() {
    let project = Project::of_script(
        r#"
        before_each(|| print("first"));
        test("passes", || { print("test"); assert(true); });
        test("fails", || { assert(false); print("never"); });
        after_each(|| { print("last"); http("GET", "/reply?cleaned"); });
        before_each(|| print("second"));
        "#,
    );
    project.write("cases/other.rhai", r#"test("elsewhere", || assert(true));"#);
    let outcome = project.run(&[]);
    outcome.assert_verdicts(&["passed", "failed assertion", "passed"]);
    let printed: Value = outcome.cases().iter().map(|case| case["printed"].clone()).collect();
    assert_eq!(printed, json!([["first", "second", "test", "last"], ["first", "second", "last"], null]));
    assert_eq!(project.site.requests(), ["GET /reply?cleaned"; 2]);
}

#[test]
fn a_failing_hook_fails_the_case_but_never_hides_an_earlier_failure() {
    let project = Project::of_script(
        r#"
        after_each(|| assert(false, "cleaning up"));
        test("passes", || assert(true));
        test("fails", || assert(false, "its own"));
        test("runs out of time", #{ limit_ms: 100 }, || { loop {} });
        "#,
    );
    project.write("cases/set_up.rhai", r#"before_each(|| throw "no stock"); test("unborn", || print("never"));"#);
    let outcome = project.run(&[]);
    outcome.assert_verdicts(&["failed assertion", "failed assertion", "failed timeout", "broken script_error"]);
    let cases = outcome.cases();
    assert_eq!([0, 1, 3].map(|index| &cases[index]["message"]), ["cleaning up", "its own", "no stock"]);
    assert_eq!(cases[2]["steps"][0]["groups"], json!(["after_each"]));
    assert!(cases[3]["printed"].is_null());
}

#[test]
fn steps_are_grouped_under_their_names_and_give_back_a_value() {
    let project = Project::of_script(
        r#"
        before_each(|| assert(true));
        test("groups", || {
            let total = step("outer", || { assert(true); step("inner", || { assert(true); 7 }) });
            assert_eq(total, 7);
        });
        "#,
    );
    let outcome = project.run(&[]);
    let steps = outcome.assert_status(0).cases()[0]["steps"].as_array().unwrap();
    let groups: Value = steps.iter().map(|step| step["groups"].clone()).collect();
    assert_eq!(groups, json!([["before_each"], ["outer"], ["outer", "inner"], null]));
}
