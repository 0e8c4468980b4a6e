//! `test`, its options and its rows.

use truetap_tests::Project;

#[test]
fn options_shape_the_device_or_exclude_the_case() {
    let project = Project::of_script(
        r#"
        fn device() { open("/page.html"); js("[innerWidth, innerHeight, navigator.maxTouchPoints > 0]") }
        test("default", || assert_eq(device(), [1280, 720, false]));
        test("viewport", #{ viewport: [600, 400] }, || assert_eq(device(), [600, 400, false]));
        test("phone", #{ emulate: "phone" }, || { open("/page.html"); assert(js("navigator.maxTouchPoints > 0")); });
        test("skipped", #{ skip: "being redesigned" }, || assert(false));
        test("native", #{ platforms: ["ios"] }, || assert(false));
        "#,
    );
    project
        .run(&[])
        .assert_verdicts(&["passed", "passed", "passed", "excluded skipped", "excluded unsupported"])
        .assert_says("being redesigned")
        .assert_says("Pass rate 100% (3 of 3 executable) · executable 60% (3 of 5)")
        .assert_status(3);
}

#[test]
fn each_row_and_each_turn_of_a_loop_is_a_case_with_its_own_values() {
    let project = Project::of_script(
        r#"
        let runs = 0;
        test("row", #{ data: [#{ n: 1 }, #{ n: 2 }] }, |row| { runs += 1; assert_eq(runs, 1); print(row.n); });
        for size in ["S", "M"] {
            test(`size ${size}`, || { print(size); assert(true); });
        }
        after_each(|| {});
        "#,
    );
    let outcome = project.run(&[]);
    outcome.assert_status(0);
    assert_eq!(outcome.names(), ["row [1]", "row [2]", "size S", "size M"]);
    assert_eq!(outcome.cases().iter().map(|case| &case["printed"][0]).collect::<Vec<_>>(), ["1", "2", "S", "M"]);
}

#[test]
fn a_mistaken_declaration_is_told_at_its_line() {
    let mistakes = [
        (r#"test("b", #{ tag: "x" }, || {});"#, "did you mean `tags`?", 3),
        (r#"test("b", #{ data: [] }, |row| {});"#, "the number of rows in `data` must be from 1", 3),
        (r#"test("b", #{ emulate: "fridge" }, || {});"#, "the choices are phone, tablet, desktop", 3),
        (r#"test("b");"#, r#"write test("name", || { ... })"#, 2),
        (r#"test("a", || {});"#, r#"the test at line 1 is named "a" already"#, 3),
        (r#"tap("Pay");"#, "tap is called outside any test", 2),
    ];
    for (line, words, status) in mistakes {
        let project = Project::of_script(&format!("test(\"a\", || assert(true));\n{line}"));
        project.run(&[]).assert_status(status).assert_says("cases/main.rhai:2:1").assert_says(words);
    }
}
