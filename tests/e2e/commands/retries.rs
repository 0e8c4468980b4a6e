//! What is tried again, and what never is.

use truetap_tests::{ClosedPort, Outcome, Project};

const HELPERS: &str = r#"
    // Returns which attempt at the case this is.
    fn attempt(name) {
        http("GET", `/reply?${name}`);
        http("GET", "/log").json.filter(|request| request.ends_with(name)).len()
    }
    fn post(path) { open("/page.html"); js(`fetch("${path}", { method: "POST" }).then(reply => reply.status)`); }
    fn stumble_once(name) { if attempt(name) == 1 { open(param("closed")); } assert(true); }
"#;

fn run(tests: &str, arguments: &[&str]) -> Outcome {
    let closed = ClosedPort::hold();
    let parameter = format!("closed={}", closed.url);
    Project::of_script(&format!("{HELPERS}{tests}")).run(&[&["--param", &parameter], arguments].concat())
}

fn retries(outcome: &Outcome) -> Vec<usize> {
    outcome.cases().iter().map(|case| case["retried"].as_array().map_or(0, Vec::len)).collect()
}

#[test]
fn a_pass_on_a_retry_is_flaky() {
    let outcome = run(r#"test("recovers", || stumble_once("a")); test("steady", || assert(true));"#, &[]);
    outcome.assert_status(0).assert_says("2 passed (1 flaky)");
    assert_eq!([0, 1].map(|index| &outcome.cases()[index]["flaky"]), [true, false]);
    run(r#"test("recovers", || stumble_once("a"));"#, &["--retries", "0"]).assert_verdicts(&["failed environment"]);
}

#[test]
fn only_the_environment_earns_retries() {
    let outcome = run(
        r#"
        test("refused", || open(param("closed")));
        test("never answered", || open("/reply?ms=3600000", #{ timeout_ms: 300 }));
        test("assertion", || assert(attempt("assertion") > 1));
        test("status", || open("/reply?status=503&body=Busy"));
        test("loop", #{ limit_ms: 100 }, || { loop {} });
        "#,
        &["--retries", "2"],
    );
    outcome
        .assert_verdicts(&[
            "failed environment",
            "failed timeout",
            "failed assertion",
            "failed http_status",
            "failed timeout",
        ])
        .assert_says("the connection was refused")
        .assert_status(1);
    assert_eq!(retries(&outcome), [2, 2, 0, 0, 0]);
}

#[test]
fn a_live_write_forbids_a_retry_unless_the_test_allows_it() {
    let outcome = run(
        r#"
        test("the page writes", || { post("/reply"); stumble_once("page"); });
        test("the script writes", || { http("DELETE", "/reply"); stumble_once("script"); });
        test("allowed", #{ retry_writes: true }, || { post("/reply"); stumble_once("allowed"); });
        test("mocked", || { mock("POST /orders", #{ json: [] }); post("/orders"); stumble_once("mocked"); });
        "#,
        &[],
    );
    outcome
        .assert_verdicts(&["failed environment", "failed environment", "passed", "passed"])
        .assert_says("`retry_writes: true` allows that");
    assert_eq!(retries(&outcome), [0, 0, 1, 1]);
}
