//! The state in which a recording began.

use serde_json::{Value, json};

use super::{app, record};

const SHOW: &str = "js(`JSON.stringify({ cookies: document.cookie, storage: localStorage.theme ?? '',
    clock: new Date().getFullYear(), random: Math.random(), viewport: innerWidth })`)";

#[test]
fn each_part_is_restored_unless_it_is_switched_off() {
    let begin = r#"open("/app.html"); js("document.cookie = 'lang=de'; localStorage.theme = 'dark'");"#;
    let script = |name: &str, options: &str, before: &str, parts: &str| {
        format!(
            r#"test("{name}", #{{ {options} }}, || {{ {before} replay("recordings/start.har", #{{ {parts} }});
                open("/page.html"); print({SHOW}); assert("Welcome"); }});"#
        )
    };
    let project = app("", &script("first", "viewport: [700, 500]", begin, ""));
    let shown = |case: &Value| serde_json::from_str::<Value>(case["printed"][0].as_str().unwrap()).unwrap();
    let mut recorded = shown(&record(&project).cases()[0]);
    let mut start: Value = serde_json::from_str(&project.read("recordings/start.state.json")).unwrap();
    (start["clock_ms"], recorded["clock"]) = (json!(1_592_000_000_000_i64), json!(2020));
    project.write("recordings/start.state.json", start.to_string());

    let parts = ["", "cookies", "storage", "clock", "random", "viewport", "network"];
    let off = |part: &str| if part.is_empty() { String::new() } else { format!("{part}: false") };
    project.write("cases/main.rhai", parts.map(|part| script(&format!("without {part}"), "", "", &off(part))).concat());
    let before = project.site.requests().len();
    let outcome = project.run(&[]);
    for (case, part) in outcome.assert_status(0).cases().iter().zip(parts) {
        let differing: Vec<_> = parts.into_iter().filter(|part| shown(case)[part] != recorded[part]).collect();
        assert_eq!(differing.concat(), part.replace("network", ""), "{} against {recorded}", shown(case));
    }
    assert_eq!(project.site.requests()[before..].iter().filter(|it| *it == "GET /page.html").count(), 1);
}
