//! `lint`, and what `init` writes for editors.

use std::path::Path;

use serde_json::Value;
use truetap_tests::Project;

use super::project;

const ADAPTATION: &str = r#"account("member", #{ has: ["paid_order"] });
    region("Japan", #{});
    entry("product", || open("/"));"#;

/// A line of script, the one rule that it breaks, and part of what is said about it.
const MISTAKES: [(&str, &str, &str); 16] = [
    (r#"test("a", || { tapp("Pay"); assert(true); });"#, "unknown_function", "`tap`"),
    (r#"test("a", || { click("Pay"); assert(true); });"#, "unknown_function", "`tap`"),
    (r#"test("a", || asert("Paid"));"#, "unknown_function", "`assert`"),
    (r#"import "lib/cart" as cart; test("a", || { cart::emty(); assert(true); });"#, "unknown_function", "`empty`"),
    (r#"test("a", || { cart::empty(); assert(true); });"#, "unknown_module", r#"import "lib/cart""#),
    (r#"test("a", || assert("Paid", #{ timeout: 5 }));"#, "unknown_option", "`timeout_ms`"),
    (r#"test("a", #{ tag: ["x"] }, || assert(true));"#, "wrong_declaration", "`tags`"),
    (r#"test("a", || { swipe("upp"); assert(true); });"#, "wrong_arguments", "`up`"),
    (r#"test("a", #{ account: "membr" }, || assert(true));"#, "unknown_account", "`member`"),
    (r#"test("a", #{ needs: ["paid_ordr"] }, || assert(true));"#, "unknown_state", "`paid_order`"),
    (r#"test("a", #{ regions: ["Japn"] }, || assert(true));"#, "unknown_region", "`Japan`"),
    (r#"test("a", || { go_to("prodcut"); assert(true); });"#, "unknown_entry", "`product`"),
    (r#"test("a", || go_to("product"));"#, "no_assertion", "asserts nothing"),
    (r#"test("a", || { wait(500); assert(true); });"#, "fixed_wait", "wait_for"),
    (r#"test("a", || { let x = 1; assert("Total ${x}"); });"#, "unfilled_text", "backticks"),
    (r#"test("a", || { let new = 1; assert(true); });"#, "does_not_load", "another name"),
];

fn findings(project: &Project, status: i32) -> Vec<Value> {
    let outcome = project.truetap(&["lint", "--json"]);
    let said: Value = serde_json::from_str(&outcome.assert_status(status).text).unwrap();
    said["findings"].as_array().unwrap().clone()
}

#[test]
fn each_mistake_is_reported_once_at_its_line_with_the_nearest_name() {
    let project = project(ADAPTATION, "");
    project.write("lib/cart.rhai", "fn empty() {}");
    for (script, rule, words) in MISTAKES {
        project.write("cases/main.rhai", format!("\n{script}"));
        let found = findings(&project, 1);
        let [finding] = &found[..] else { panic!("{script}: {found:?}") };
        assert_eq!((finding["rule"].as_str(), finding["line"].as_u64()), (Some(rule), Some(2)), "{script}");
        let said = ["message", "help"].map(|key| finding[key].as_str().unwrap_or_default()).concat();
        assert!(said.contains(words), "{script}: {said}");
    }
}

#[test]
fn a_misspelt_key_or_setting_is_reported_but_a_teams_own_key_is_not() {
    let project = project(r#"region("JP", #{ time_zone: "Asia/Tokyo" }); region("US", #{ currency: "USD" });"#, "");
    project.write("truetap.toml", "timeout = 5");
    let rules: Vec<Value> = findings(&project, 1).iter().map(|finding| finding["rule"].clone()).collect();
    assert_eq!(rules, ["unknown_setting", "unknown_option"]);
}

#[test]
fn sound_scripts_raise_no_alarm() {
    let project = project(
        ADAPTATION,
        r#"import "lib/cart" as cart;
        import "truetap/zh";
        entry("own", || open("/"));
        fn paid() { assert("Paid"); }
        let page = #{ verify: || assert("Paid") };
        test("by a function", || { go_to("own"); paid(); });
        test("by a module", || cart::is_empty());
        test("by a closure in a map", || page.verify());
        test("in a loop in a step", || step("all", || ["a"].for_each(|| assert(this))));
        测试("in Chinese", #{ needs: ["paid_order"] }, || { 前往("product"); 断言("Paid"); });
        test("JavaScript's own slots", || assert_eq(js("`${1 + 1}`"), "2"));
        test("not yet written", #{ skip: "later" }, || {});"#,
    );
    project.write("lib/cart.rhai", r#"fn is_empty() { go_to("own"); assert("Empty"); }"#);
    assert_eq!(findings(&project, 0), [Value::Null; 0]);

    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../scripts");
    project.truetap(&["lint", example.to_str().unwrap()]).assert_status(0);
}

#[test]
fn init_writes_definitions_that_the_language_server_reads_and_adaptation_that_loads() {
    let project = Project::with(&[]);
    project.truetap(&["init"]).assert_status(0);
    assert!(project.read("Rhai.toml").contains(".rhai/definitions/*.d.rhai"));
    let definitions = project.read(".rhai/definitions/truetap.d.rhai");
    let code: Vec<&str> = definitions.lines().filter(|line| !line.is_empty() && !line.starts_with("///")).collect();
    assert_eq!(code[0], "module static;");
    assert!(code[1..].iter().all(|line| line.starts_with("fn ") && line.ends_with(") -> ?;") && line.is_ascii()));
    assert!(code.contains(&"fn tap(target: ?, options: Map) -> ?;"));

    let adaptation = project.read("adapt/site.rhai");
    project.write("adapt/site.rhai", adaptation.replace("\n// ", "\n"));
    project.write("cases/first.rhai", r#"test("a", #{ regions: ["JP"] }, || { go_to("product"); assert(true); });"#);
    assert_eq!(findings(&project, 0), [Value::Null; 0]);
}
