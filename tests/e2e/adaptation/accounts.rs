//! Choosing an account, and the hooks that bring a case to its start.

use serde_json::{Value, json};
use truetap_tests::ClosedPort;

use super::project;

#[test]
fn hooks_run_in_order_and_only_for_cases_that_need_them() {
    let project = project(
        r#"account("ada", #{ nickname: "Addie" });
        region("HU", #{});
        on_login(|account| { print(`login ${account.nickname}`); assert(true); });
        on_region(|region| print(`region ${region.name}`));"#,
        r#"before_each(|| print("before"));
        test("both", #{ account: "ada", regions: ["HU"] }, || assert_eq(account().name, "ada"));
        test("neither", || assert(true));
        test("only the hook asserts", #{ account: "ada" }, || {});"#,
    );
    let outcome = project.run(&[]);
    outcome.assert_verdicts(&["passed", "passed", "uncertain no_assertion"]);
    let printed: Value = outcome.cases().iter().map(|case| case["printed"].clone()).collect();
    assert_eq!(printed, json!([["region HU", "login Addie", "before"], ["before"], ["login Addie", "before"]]));
}

#[test]
fn a_case_is_excluded_only_for_the_account_state_or_secret_that_it_needs() {
    let project = project(
        r#"account("admin", #{ password: secret("UNSET_PASSWORD"), has: ["order", "power"] });
        account("buyer", #{ has: ["order", "coupon"] });
        account("newcomer", #{});"#,
        r#"test("picks", #{ needs: ["order"] }, || assert_eq(account().name, "buyer"));
        test("lacks a state", #{ account: "newcomer", needs: ["order"] }, || assert(true));
        test("lacks a secret", #{ account: "admin" }, || assert(true));
        test("nobody fits", #{ needs: ["coupon", "power"] }, || assert(true));
        test("misspelt", #{ account: "byer" }, || assert(true));"#,
    );
    let excluded = "excluded precondition";
    let outcome = project.run(&[]);
    outcome.assert_verdicts(&["passed", excluded, excluded, excluded, excluded]).assert_status(3);
    let reasons = [r#"lacks the state "order""#, "UNSET_PASSWORD is not set", "coupon and power", "mean `buyer`"];
    for (case, reason) in outcome.cases()[1..].iter().zip(reasons) {
        assert!(case["message"].as_str().unwrap().contains(reason), "{case}");
    }
}

#[test]
fn an_exclusive_account_serves_one_case_at_a_time_and_holds_up_no_other() {
    let project = project(
        r#"account("only", #{ exclusive: true });"#,
        r#"test("holds", #{ account: "only", data: [1, 2, 3] }, |row| {
            http("GET", "/reply?in");
            while !http("GET", "/log").json.contains("GET /page.html") { wait(50); }
            assert_eq(http("GET", "/reply?out").status, 200);
        });
        test("overtakes", || assert_eq(http("GET", "/page.html").status, 200));"#,
    );
    project.run(&["--workers", "3"]).assert_status(0);
    let turns: Vec<String> = project.site.requests().into_iter().filter(|it| it.contains('?')).collect();
    assert_eq!(turns, ["GET /reply?in", "GET /reply?out"].repeat(3));
}

#[test]
fn a_failing_hook_is_named_and_breaks_only_the_cases_that_need_it() {
    let project = project(
        r#"account("ada", #{});
        region("HU", #{});
        on_region(|| open("/absent.html"));
        on_login(|| {
            open("/members/login");
            fill(#{ "User": "ada", "Password": "a guess" });
            tap("Sign in");
            assert_not("Wrong password");
        });"#,
        r#"test("member", #{ account: "ada" }, || assert(true));
        test("abroad", #{ regions: ["HU"] }, || assert(true));
        test("guest", || assert(true));"#,
    );
    project
        .run(&[])
        .assert_verdicts(&["broken precondition", "broken precondition", "passed"])
        .assert_says(r#"in on_login for "ada""#)
        .assert_says(r#"in on_region for "HU""#)
        .assert_says("adapt/site.rhai:8")
        .assert_status(3);
}

#[test]
fn a_logins_post_forbids_no_retry() {
    let down = ClosedPort::hold();
    let project = project(
        r#"account("ada", #{});
        account("unlucky", #{});
        on_login(|account| { http("POST", "/echo"); if account.name == "unlucky" { open(param("down")); } });"#,
        r#"test("down after the login", #{ account: "ada" }, || open(param("down")));
        test("down during the login", #{ account: "unlucky" }, || assert(true));"#,
    );
    let outcome = project.run(&["--retries", "1", "--param", &format!("down={}", down.url)]);
    outcome.assert_verdicts(&["failed environment"; 2]);
    assert_eq!(project.site.requests(), ["POST /echo"; 4]);
}
