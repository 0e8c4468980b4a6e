//! Memory, healing, patches and diagnoses.

mod diagnoses;
mod memory;
mod pages;
mod patches;

use truetap_tests::{Outcome, Project};

/// `SOON` are the options of a step whose target may be missing. It waits only briefly once the pages have changed.
const SOON: &str = r#"#{ timeout_ms: parse_int(`${param("wait", 60000)}`) }"#;

/// A tap on, or typing in, an element with `it` says "Hit it", and one with `other` says "Hit another".
fn page(body: &str) -> String {
    let script = r#"<script>for (const type of ["click", "input"]) addEventListener(type, (event) => {
        const hit = event.composedPath().find((at) => at.matches?.("[it], [other]"));
        if (hit?.matches("a, button")) event.preventDefault();
        if (hit) document.querySelector("output").textContent = hit.matches("[it]") ? "Hit it" : "Hit another";
    })</script>"#;
    format!(
        "<!doctype html><meta charset=utf-8><h1>Shop</h1>{body}<p style='position: fixed; bottom: 0'><output></output></p>{script}"
    )
}

fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::of_script("");
    for (path, text) in files {
        project.write(path, if path.ends_with(".html") { page(text) } else { text.replace("SOON", SOON) });
    }
    project
}

#[track_caller]
fn learn(project: &Project) {
    project.run(&[]).assert_status(0);
}

fn run_changed(project: &Project, flags: &[&str]) -> Outcome {
    project.run(&[&["--param", "wait=100"], flags].concat())
}
