//! Mocks that are checked.

use super::{app, record};

const PAGE: &str = r#"<script>get("/store/cart").then((items) => say(`Holds ${items.length}`))</script>"#;
const API: &str = "openapi: 3.1.0
paths:
  /store/cart:
    get:
      responses:
        200:
          content:
            application/json:
              schema: { type: array, items: { $ref: 'item.yaml' } }
";

fn case(mock: &str) -> String {
    format!("test({mock:?}, || {{ mock({mock}); open(\"/app.html\"); assert(\"Holds 1\"); }});\n")
}

#[test]
fn a_reply_that_contradicts_its_contract_is_sent_and_makes_the_case_uncertain() {
    let seeding = r#"test("real", || {
        http("POST", "/store/cart", #{ json: #{ name: "mug", price: 4.5 } }); open("/app.html"); assert("Holds 1");
    });"#;
    let project = app(PAGE, seeding);
    record(&project);
    project.write("contracts/api.yaml", API);
    project.write("contracts/item.yaml", "required: [name]\nproperties: { price: { type: number } }");
    project.write("contracts/remote.yaml", API.replace("item.yaml", &format!("{}/item.yaml", project.site.url)));
    let mocks = [
        r#""/store/cart", #{ json: [#{ name: "tea", price: 2 }], contract: "recordings/main/real.har" }"#,
        r#""/store/cart", #{ json: [#{ name: "tea", price: "2" }], contract: "recordings/main/real.har" }"#,
        r#""/store/cart", |it| #{ json: [#{ price: 2 }] }, #{ contract: "contracts/api.yaml" }"#,
        r#""/store/cart", #{ patch: [#{ name: "tea", price: true }], contract: "contracts/api.yaml" }"#,
        r#""/store/cart", #{ json: [1], contract: "contracts/remote.yaml" }"#,
        r#""GET /store/carts", #{ json: [] }"#,
    ];
    project.write("cases/main.rhai", mocks.map(case).concat());
    let outcome = project.run(&[]);
    let doubted = "uncertain mock_contract";
    outcome.assert_verdicts(&["passed", doubted, doubted, doubted, "broken script_error", "uncertain mock_unused"]);
    outcome.assert_says("rests on a mock").assert_says("$[0].price").assert_says("is remote, and is never fetched");
    outcome.assert_says(&format!("the nearest was GET {}/store/cart", project.site.url));
    assert!(!project.site.requests().iter().any(|request| request.contains("item.yaml")));
}
