//! What a step's record keeps of the page's own errors, requests and downloads.

use serde_json::Value;
use truetap_tests::Project;

const PAGE: &str = r#"
    <button onclick="console.error('Out of seeds'); fetch('/reply?status=500').then(() => this.after('Tried'))">
      Order
    </button>
    <a href="/reply?body=Kale" download="list.txt">Save</a>
"#;

fn run(steps: &str) -> (Project, Value) {
    let project = Project::of_script(&format!(r#"test("t", || {{ open("/page.html"); {steps} }});"#));
    project.write("site/page.html", PAGE);
    let case = project.run(&[]).assert_verdicts(&["passed"]).cases()[0].clone();
    (project, case)
}

#[test]
fn errors_and_failed_requests_belong_to_the_step_that_caused_them() {
    let (_project, case) = run(r#"tap("Order"); assert("Tried");"#);
    let findings = case["findings"].as_array().unwrap();
    let found: Vec<_> = findings.iter().map(|it| (it["kind"].as_str().unwrap(), it["step"].as_u64())).collect();
    assert_eq!(found, [("js_error", Some(1)), ("request_failed", Some(1))]);
    let tap = &case["steps"][1];
    assert_eq!(tap["console"][0]["text"], "Out of seeds");
    assert_eq!(tap["requests"][0]["status"], 500);
}

#[test]
fn a_download_is_kept_with_the_run() {
    let (project, _) = run(r#"assert("Order"); tap("Save");"#);
    let mut files = walkdir::WalkDir::new(project.path().join("out")).into_iter().map(Result::unwrap);
    let saved = files.find(|file| file.file_name() == "list.txt").expect("the download is in the run's folder");
    assert_eq!(std::fs::read_to_string(saved.path()).unwrap(), "Kale");
}
