use std::cell::RefCell;

use truetap_contract::OpenApi;

use crate::{assert_says, contract, document, load, load_files, response, said};

const NOT_ONE: &str = "$ is 2, but the contract has 1";

fn refusal(schema: &str, components: &str) -> String {
    load(&document("3.1.0", schema, components)).unwrap_err().to_string().replace("api.yaml#/components/schemas/", "")
}

#[test]
fn a_tree_of_categories_is_checked_at_every_level() {
    let category = "Category: {required: [name], properties: {children: {items: {$ref: '#/S/Category'}}}}";
    let rows = [
        (r#"{"name":1,"children":[{"name":2,"children":[]}]}"#, ""),
        (
            r#"{"name":1,"children":[{"name":2,"children":[{}]}]}"#,
            "$.children[0].children[0].name is missing, but the contract requires it",
        ),
    ];
    assert_says(&contract("{$ref: '#/S/Category'}", category), &rows);
}

#[test]
fn pointers_may_be_escaped_and_anchors_named() {
    let components = "'a/b~ é': {const: 1}, 50%25: {const: 1}, L: {allOf: [{$anchor: one, const: 1}]}";
    for reference in ["#/S/a~1b~0%20%C3%A9", "#/S/a~1b~0 é", "#/S/50%25", "#/S/L/allOf/0", "#one", "api.yaml#one"] {
        assert_eq!(said(&contract(&format!("{{$ref: '{reference}'}}"), components), "2"), NOT_ONE, "{reference}");
    }
}

#[test]
fn each_part_may_be_in_another_file_and_refers_from_there() {
    let reply = response("{$ref: '..\\my%20types.json#/A'}");
    let api = load_files(&[
        ("api/main.yaml", "{openapi: 3.0.3, paths: {$ref: paths/all.yaml}}"),
        ("api/paths/all.yaml", "/: {$ref: ./root.yml}"),
        ("api/paths/root.yml", "get: {responses: {200: {$ref: 'reply#/ok'}}}"),
        ("api/paths/reply", &format!("ok: {reply}")),
        ("api/my types.json", r##"{"A": {"$ref": "#/B"}, "B": {"const": 1}}"##),
    ]);
    assert_eq!(said(&api.unwrap(), "2"), NOT_ONE);
}

#[test]
fn the_fields_of_an_object_may_be_in_another_file() {
    let main = document("3.0.3", "{properties: {$ref: fields.yaml, b: {const: 1}}}", "");
    let fields = "{a: {const: 1}, b: false, example: {properties: {$ref: {const: 1}}}}";
    let api = load_files(&[("api.yaml", main.as_str()), ("fields.yaml", fields)]).unwrap();
    let rows = [
        (r#"{"a":2,"b":1}"#, "$.a is 2, but the contract has 1"),
        (r#"{"example":{"$ref":2}}"#, r#"$.example["$ref"] is 2, but the contract has 1"#),
    ];
    assert_says(&api, &rows);
}

/// The files that loading asks for, and its error.
fn reads(schema: &str) -> (Vec<String>, Option<String>) {
    let names = RefCell::new(Vec::new());
    let loaded = OpenApi::load("./api.yaml", &|name| {
        names.borrow_mut().push(name.to_owned());
        Ok(if name == "api.yaml" { document("3.0.3", schema, "") } else { "{}".into() }.into())
    });
    (names.into_inner(), loaded.err().map(|error| error.to_string()))
}

#[test]
fn the_reader_is_asked_once_a_file_and_sees_a_path_leave_the_project() {
    let (mut names, error) = reads("{allOf: [{$ref: a.yaml}, {$ref: ./x/../a.yaml}, {$ref: x/../../b.yaml}]}");
    names.sort();
    assert_eq!((names.join(" "), error), ("../b.yaml a.yaml api.yaml".into(), None));
}

#[test]
fn a_remote_reference_is_refused_and_never_read() {
    for reference in ["https://shop.test/a.json#/A", "//shop.test/a.json", "file:///a.json", "urn:shop:a"] {
        let expected = format!(
            "api.yaml#/paths/~1/get/responses/200/content/application~1json/schema/$ref: the reference {reference:?} \
             is remote, and is never fetched; copy it into the project"
        );
        assert_eq!(reads(&format!("{{$ref: '{reference}'}}")), (vec!["api.yaml".into()], Some(expected)));
    }
}

#[test]
fn a_bad_reference_is_found_even_if_no_reply_uses_it() {
    for (components, expected) in [
        ("A: {$ref: '#/B'}", r##"A/$ref: the reference "#/B" points at nothing"##),
        ("A: {$ref: b.yaml}", "A/$ref: can't read b.yaml: no such file"),
        ("A: {$ref: 7}", "A/$ref must be text, not 7"),
        ("A: {$ref: '#/S/A'}", "a `$ref` cycle never reaches data: A -> A"),
        ("A: {$ref: '#/S/B'}, B: {$ref: '#/S/A'}", "a `$ref` cycle never reaches data: B -> A -> B"),
        ("A: {allOf: [{$ref: '#/S/A'}]}", "a `$ref` cycle never reaches data: A -> A/allOf/0 -> A"),
        ("A: {not: {anyOf: [{$ref: '#/S/A'}]}}", "a `$ref` cycle never reaches data: A -> A/not -> A/not/anyOf/0 -> A"),
    ] {
        assert_eq!(refusal("{}", components), expected);
    }
}

#[test]
fn a_cycle_through_files_names_them() {
    let main = "{openapi: 3.0.3, paths: {/: {$ref: a.yaml}}}";
    let error = load_files(&[("api.yaml", main), ("a.yaml", "$ref: b.yaml"), ("b.yaml", "$ref: a.yaml")]).unwrap_err();
    assert_eq!(error.to_string(), "a `$ref` cycle never reaches data: a.yaml -> b.yaml -> a.yaml");
}

#[test]
fn examples_and_extensions_hold_no_references() {
    let api = contract("{const: 1, example: {$ref: gone}, default: {$ref: gone}, x-code: {$ref: gone}}", "");
    assert_eq!(said(&api, "2"), NOT_ONE);
}
