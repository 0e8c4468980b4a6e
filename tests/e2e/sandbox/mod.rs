//! Recording, replaying, and mocks that are checked.

mod contracts;
mod files;
mod matching;
mod privacy;
mod reach;
mod state;
mod streams;

use truetap_tests::{ClosedPort, Outcome, Project};

const HELPERS: &str = r#"<!doctype html><meta charset=utf-8><h1>Store</h1><div id=said></div><script>
const say = (text) => said.insertAdjacentHTML("beforeend", `<p>${text}</p>`);
const get = async (url, options) => (await fetch(url, options)).json();
const post = (url, body) => get(url, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
</script>"#;

/// `/app.html` has this markup, and the helpers `say`, `get` and `post`.
fn app(markup: &str, script: &str) -> Project {
    let project = Project::of_script(script);
    project.write("site/app.html", format!("{HELPERS}{markup}"));
    project
}

#[track_caller]
fn record(project: &Project) -> Outcome {
    let outcome = project.run(&["--record-har"]);
    outcome.assert_status(0);
    outcome
}

/// Under another base URL, where nothing listens. No request may reach the first either.
#[track_caller]
fn replay_with(project: &Project, variables: &[(&str, &str)]) -> Outcome {
    let (nowhere, before) = (ClosedPort::hold(), project.site.requests());
    let mut command = project.command(&["run", "--replay", "--base-url", &nowhere.url, "--out", "out"]);
    let outcome = project.outcome(command.envs(variables.iter().copied()).output().unwrap());
    assert_eq!(project.site.requests(), before);
    outcome
}

#[track_caller]
fn replay(project: &Project) -> Outcome {
    replay_with(project, &[])
}

fn edit(project: &Project, from: &str, to: &str) {
    let script = project.read("cases/main.rhai");
    assert!(script.contains(from), "{from}");
    project.write("cases/main.rhai", script.replace(from, to));
}

/// How the requests of a case were served whose URLs end so.
fn served(case: &serde_json::Value, ending: &str) -> Vec<String> {
    let requests = case["steps"].as_array().unwrap().iter().flat_map(|step| step["requests"].as_array()).flatten();
    let named = requests.filter(|request| request["url"].as_str().unwrap().ends_with(ending));
    named.map(|request| request["served"].as_str().unwrap().to_owned()).collect()
}
