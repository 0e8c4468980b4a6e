//! Rows from CSV and xlsx files, as people save them.

use serde_json::{Value, json};
use truetap_tests::Project;

#[test]
fn each_row_of_a_file_is_a_case_and_a_wrong_file_breaks_only_its_test() {
    let project = Project::of_script(
        r#"fn show(row) { print(`${row.name} ${row.post_code}`); assert_eq(row["Post code"], row.post_code); }
        test("csv", #{ data: "data/buyers.csv" }, |row| show(row));
        test("xlsx", #{ data: "data/buyers.xlsx#Abroad" }, |row| show(row));
        test("no sheet", #{ data: "data/buyers.xlsx#Abraod" }, |row| show(row));
        test("no file", #{ data: "data/absent.csv" }, |row| show(row));
        test("no column", #{ data: "data/buyers.xlsx#Abroad" }, |row| assert_eq(row.postcod, ()));"#,
    );
    project.write("data/buyers.csv", "\u{feff}Buyers;\r\n\r\nName;Post code\r\nÁgnes;01234\r\n;\r\n\"B; Jr\";007\r\n");
    project.write("data/buyers.xlsx", include_bytes!("buyers.xlsx"));
    let (outcome, broken) = (project.run(&[]), "broken script_error");
    outcome
        .assert_verdicts(&["passed", "passed", "passed", broken, broken, broken])
        .assert_says("data/absent.csv")
        .assert_says("did you mean `Post code`?");
    assert!(outcome.cases()[3]["message"].as_str().unwrap().contains("Abroad"));
    assert_eq!(outcome.names()[..3], ["csv [1]", "csv [2]", "xlsx [1]"]);
    let printed: Value = outcome.cases()[..3].iter().map(|case| case["printed"][0].clone()).collect();
    assert_eq!(printed, json!(["Ágnes 01234", "B; Jr 007", "花子 00501"]));
}
