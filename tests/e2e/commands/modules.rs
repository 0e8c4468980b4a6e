//! Imports from `lib/`.

use truetap_tests::Project;

const CART: &str = r#"import "lib/sums" as sums;
export const SIZE = 2;
fn holds() { assert_eq(sums::double(2), 4); }
fn fails() {
    step("paying", || assert(false));
}
fn errs() {
    [1][5]
}
fn lacks() {
    param("absent")
}
"#;

#[test]
fn steps_and_errors_in_a_module_point_at_its_own_lines() {
    let project = Project::of_script(
        r#"
        import "lib/cart" as cart;
        test("holds", || { cart::holds(); assert_eq(cart::SIZE, 2); });
        test("fails", || cart::fails());
        test("errs", || cart::errs());
        test("lacks", || cart::lacks());
        "#,
    );
    project.write("lib/cart.rhai", CART);
    project.write("lib/sums.rhai", "fn double(n) { n * 2 }");
    let outcome = project.run(&[]);
    outcome.assert_verdicts(&["passed", "failed assertion", "broken script_error", "broken precondition"]);
    let cases = outcome.cases();
    let places = [&cases[0]["steps"][0], &cases[1]["excerpt"], &cases[2]["excerpt"], &cases[3]["excerpt"]];
    assert_eq!(places.map(|place| &place["file"]), ["lib/cart.rhai"; 4]);
    assert_eq!(places.map(|place| &place["line"]), [3, 5, 8, 11]);
}

#[test]
fn a_module_that_does_not_load_is_named() {
    let modules = [
        (
            r#"import "lib/second" as second;"#,
            "lib/second.rhai:1:8",
            "lib/first.rhai → lib/second.rhai → lib/first.rhai",
        ),
        (r#"import "lib/../lib/first" as again;"#, "first.rhai:1:8", "in a circle"),
        ("\nfn open_cart( {}", "lib/first.rhai:2:", "Expecting ')'"),
        (r#"import "lib/absent" as absent;"#, "lib/first.rhai:1:8", r#"can't read "lib/absent.rhai""#),
        (r#"import "../outside" as outside;"#, "lib/first.rhai:1:8", "leaves the project"),
    ];
    for (module, place, words) in modules {
        let project = Project::of_script(r#"import "lib/first" as first; test("a", || assert(true));"#);
        project.write("lib/first.rhai", module);
        project.write("lib/second.rhai", r#"import "lib/first" as first;"#);
        project.run(&[]).assert_status(2).assert_says(place).assert_says(words);
    }
}
