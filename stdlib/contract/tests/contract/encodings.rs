//! Files as people save them.

use crate::{assert_says, contract, load_files, said};

const YAML: &str = "\
openapi: 3.0
x-shared: &text
  type: string
paths:
  /:
    get:
      responses:
        200:  # unquoted
          content:
            application/json:
              schema:
                <<: *text
                enum: [café]
";
const JSON: &str = r#"{"openapi": "3.0.3", "paths": {"/": {"get": {"responses": {"200": {
    "content": {"application/json": {"schema": {"type": "string", "enum": ["café"]}}}}}}}}}
"#;

#[test]
fn encodings_line_ends_and_file_names_make_no_difference() {
    let rows = [(r#""café""#, ""), ("1", "$ is a number, but the contract has text")];
    let marked = format!("%YAML 1.2\n---\n{YAML}...\n");
    for (name, text) in [("a.json", JSON), ("a", JSON), ("a.yaml", JSON), ("a.YML", YAML), ("a.txt", &marked)] {
        let with_mark = format!("\u{feff}{text}");
        for bytes in [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            with_mark.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            with_mark.into_bytes(),
        ] {
            assert_says(&load_files(&[(name, bytes)]).unwrap(), &rows);
        }
    }
}

#[test]
fn unquoted_text_stays_text() {
    for word in ["NO", "on", "y", "01", "2024-03-01", "12:30", "1.2.3", ".inf", "="] {
        assert_eq!(said(&contract(&format!("{{enum: [{word} ]}}"), ""), &format!("{word:?}")), "", "{word}");
    }
}

#[test]
fn a_fields_name_may_look_like_another_kind() {
    for name in ["404", "1.5", "true", "null", "no"] {
        let api = contract(&format!("{{required: [{name}], properties: {{{name}: {{const: 1}}}}}}"), "");
        let replies = ["{}".into(), format!(r#"{{"{name}":2}}"#), format!(r#"{{"{name}":1}}"#)];
        assert_eq!(replies.map(|reply| said(&api, &reply).is_empty()), [false, false, true], "{name}");
    }
}

#[test]
fn integers_may_pass_64_bits() {
    for bound in ["18446744073709552000".into(), "9".repeat(50)] {
        let api = contract(&format!("{{minimum: -{bound}, maximum: {bound}}}"), "");
        assert_eq!(
            ["-1e60", "18446744073709551615", "1e60"].map(|reply| said(&api, reply).is_empty()),
            [false, true, false]
        );
    }
}
