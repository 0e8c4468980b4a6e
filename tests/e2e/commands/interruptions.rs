//! Signals, and a browser that is missing or dies. These find a run's processes as Linux lists them.
#![cfg(target_os = "linux")]

use rustix::process::Signal;
use truetap_tests::{Process, Project, Running, wait_until};

/// The second case waits on its first attempt, until something happens to it.
const SCRIPT: &str = r#"
    test("before", || assert(true));
    test("during", || {
        open("/page.html");
        if !http("GET", "/log").json.contains("GET /reply?waiting") {
            js("fetch('/reply?waiting').then(reply => reply.status)");
            assert("Never shown", #{ timeout_ms: 100000 });
        }
        assert("Welcome");
    });
    test("after", || { open("/page.html"); assert("Welcome"); });
"#;

fn start_waiting(project: &Project) -> Running {
    let running = Running::start(&mut project.run_command(&["--workers", "1"]));
    project.site.wait_for("GET /reply?waiting");
    running
}

fn signal_and_see_the_browser_end(running: &mut Running, signal: Signal) {
    let browser = running.descendants();
    assert!(!browser.is_empty());
    running.signal(signal);
    wait_until("the browser has ended", || !browser.iter().any(Process::is_running));
}

#[test]
fn ctrl_c_and_sigterm_write_the_results_so_far() {
    for signal in [Signal::INT, Signal::TERM] {
        let project = Project::of_script(SCRIPT);
        let mut running = start_waiting(&project);
        signal_and_see_the_browser_end(&mut running, signal);
        project
            .outcome(running.finish())
            .assert_verdicts(&["passed", "never_ran cancelled", "never_ran cancelled"])
            .assert_status(3);
        assert_eq!(project.read("out/junit.xml").matches("<error ").count(), 2);
        assert!(project.read("out/report.html").contains("the run was interrupted"));
    }
}

#[test]
fn kill_9_leaves_no_browser_and_no_stale_result() {
    let project = Project::of_script(SCRIPT);
    project.run(&["--grep", "before"]).assert_status(0);
    let mut running = start_waiting(&project);
    signal_and_see_the_browser_end(&mut running, Signal::KILL);
    assert!(project.outcome(running.finish()).result.is_null());
}

#[test]
fn a_killed_browser_is_replaced_and_its_case_retried() {
    let project = Project::of_script(SCRIPT);
    let mut running = start_waiting(&project);
    running.descendants().iter().filter(|process| !process.command.contains("--type=")).for_each(Process::kill);
    let outcome = project.outcome(running.finish());
    outcome.assert_verdicts(&["passed"; 3]).assert_says("the browser has gone away");
    assert_eq!(outcome.cases()[1]["flaky"], true);
}

#[test]
fn a_killed_renderer_is_a_crash() {
    let project = Project::of_script(SCRIPT);
    let mut running = start_waiting(&project);
    running.descendants().iter().filter(|process| process.command.contains("--type=renderer")).for_each(Process::kill);
    project.outcome(running.finish()).assert_verdicts(&["passed", "failed crash", "passed"]);
}

#[test]
fn with_no_browser_no_case_runs() {
    let project = Project::of_script(SCRIPT);
    let faults = [
        ("PATH", "cases", "apt install chromium"),
        ("TRUETAP_BROWSER", "./absent", "./absent, which is not a program"),
        ("TRUETAP_BROWSER", "false", "the browser did not start"),
    ];
    for (variable, value, words) in faults {
        let output = project.run_command(&[]).env_remove("TRUETAP_BROWSER").env(variable, value).output().unwrap();
        project.outcome(output).assert_verdicts(&["never_ran no_device"; 3]).assert_says(words).assert_status(3);
    }
}
