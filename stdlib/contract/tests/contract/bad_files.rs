use crate::{document, load, load_files};

#[test]
fn a_file_that_cannot_be_parsed_is_named_with_the_line() {
    for (name, bytes, expected) in [
        ("a.json", &b" \n"[..], "line 1, column 1: the file is empty"),
        ("a.json", b"{\n\"openapi\": \"3.", "line 2, column 14: the JSON ends too soon; is the file cut short?"),
        ("a.json", b"{\"a\": 1,\n}", "line 2, column 1: this is not valid JSON: trailing comma"),
        ("a.json", b"<html>", "line 1, column 1: this is not valid JSON: expected value"),
        ("a.yaml", b"a: 1\nb: caf\xe9", "line 2, column 7: this is not text in UTF-8"),
        ("a.yaml", b"a\0:\0", "line 1, column 2: this is not text in UTF-8, or in UTF-16 with a byte order mark"),
        ("a.yaml", b"a: 1\nb: [1, 2", "line 2, column 4: this is not valid YAML"),
        ("a.yaml", b"a: 1\na: 2", "line 2, column 1: this is not valid YAML: duplicate"),
        ("a.yaml", b"a: 1\nb: *gone", "line 2, column 4: this is not valid YAML"),
    ] {
        let error = load_files(&[(name, bytes)]).unwrap_err();
        assert!(error.to_string().starts_with(&format!("{name}, {expected}")) && !error.is_not_openapi(), "{error}");
    }
}

#[test]
fn only_a_sound_file_of_another_sort_is_not_openapi() {
    for (name, text) in [("a.har", r#"{"log": {"entries": []}}"#), ("a.json", "[]"), ("a.yaml", "some words")] {
        let error = load_files(&[(name, text)]).unwrap_err();
        assert!(error.is_not_openapi() && error.to_string().starts_with(name), "{error}");
    }
    let error =
        load_files(&[("api.yaml", document("3.1.0", "{$ref: b.json}", "")), ("b.json", "{".into())]).unwrap_err();
    assert!(error.to_string().contains("schema/$ref: b.json, line 1") && !error.is_not_openapi(), "{error}");
}

#[test]
fn a_wrong_outline_is_named_with_its_place() {
    for (text, expected) in [
        ("swagger: '2.0'", " is a Swagger 2.0 file; convert it to OpenAPI 3.0 or 3.1"),
        ("openapi: 4.0.0", r#"#/openapi must be version 3.0 or 3.1, not "4.0.0""#),
        ("openapi: 3.0.3", " has no `paths`; is the file cut short?"),
        ("openapi: 3.0.3\npaths:", "#/paths must be an object, not null"),
        ("openapi: 3.0.3\npaths: {/a: {get: 1}}", "#/paths/~1a/get must be an object, not 1"),
        ("openapi: 3.0.3\npaths: {}\nservers: [/v1]", r#"#/servers/0 must be an object, not "/v1""#),
    ] {
        assert_eq!(load(text).unwrap_err().to_string(), format!("api.yaml{expected}"));
    }
}

#[test]
fn a_wrong_keyword_is_named_with_its_place() {
    for (schema, expected) in [
        ("string", r#" must be an object, not "string""#),
        ("{type: int}", r#"/type must be object, array, string, number, integer, boolean or null, not "int""#),
        ("{required: name}", r#"/required must be a list, not "name""#),
        ("{enum: {}}", "/enum must be a list, not an object"),
        ("{minimum: low}", r#"/minimum must be a number, not "low""#),
        ("{minItems: -1}", "/minItems must be a whole number, 0 or more, not -1"),
        ("{multipleOf: 0}", "/multipleOf must be a number above 0, not 0"),
    ] {
        let error = load(&document("3.0.3", "{$ref: '#/S/A'}", &format!("A: {schema}"))).unwrap_err();
        assert_eq!(error.to_string(), format!("api.yaml#/components/schemas/A{expected}"));
    }
}
