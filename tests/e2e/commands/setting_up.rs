//! `init`, `doctor` and `completions`.

use truetap_tests::{ClosedPort, Project};

#[test]
fn init_starts_a_project_that_runs_and_never_overwrites() {
    let project = Project::with(&[]);
    let address = format!("{}/", project.site.url);
    let init = || project.truetap(&["init", "shop", "--base-url", &address]);
    init().assert_status(0).assert_says("wrote  shop/cases/first.rhai").assert_says("truetap run shop");
    let script =
        project.read("shop/cases/first.rhai").replace(r#"open("/");"#, r#"open("/reply?body=Hi"); assert("Hi");"#);
    project.write("shop/cases/first.rhai", &script);

    init().assert_status(0).assert_says("kept   shop/cases/first.rhai");
    assert_eq!(project.read("shop/cases/first.rhai"), script);
    project.truetap(&["run", "shop", "--out", "out", "--timeout-ms", "60000"]).assert_verdicts(&["passed"]);
}

#[test]
fn init_assumes_no_address() {
    let project = Project::with(&[]);
    project.truetap(&["init"]).assert_status(0).assert_says("your site's address");
    project.truetap(&["run", "--out", "out"]).assert_verdicts(&["broken script_error"]).assert_says("set `base_url`");
}

#[test]
fn doctor_names_what_is_wrong() {
    let (project, closed) = (Project::of_script(r#"test("a", || {});"#), ClosedPort::hold());
    let settings = format!("base_url = '{}/page.html'\n[env.down]\nbase_url = '{}'", project.site.url, closed.url);
    project.write("truetap.toml", settings);
    project
        .truetap(&["doctor"])
        .assert_status(0)
        .assert_says(": 1 case\n")
        .assert_says("✓ browser")
        .assert_says("✓ site");
    project.truetap(&["doctor", "--env", "down"]).assert_status(1).assert_says("✗ site").assert_says("refused");

    project.write("cases/main.rhai", "test(");
    let output = project.command(&["doctor"]).env("TRUETAP_BROWSER", "./absent").output().unwrap();
    project.outcome(output).assert_status(1).assert_says("✗ project  cases/main.rhai").assert_says("✗ browser");
}

#[test]
fn completions_know_the_commands_and_flags() {
    let project = Project::with(&[]);
    for shell in ["bash", "zsh", "fish"] {
        project.truetap(&["completions", shell]).assert_status(0).assert_says("doctor").assert_says("no-trace");
    }
    project.truetap(&["completions", "cmd"]).assert_status(2).assert_says("bash");
}
