use serde_json::json;
use truetap_contract::OpenApi;

use crate::{assert_says, contract, document, load, said};

fn contract_3_0(schema: &str, components: &str) -> OpenApi {
    load(&document("3.0.3", schema, components)).unwrap()
}

/// A schema, a reply that conforms, one that doesn't, and what is said of that one.
#[track_caller]
fn assert_rules(rows: &[(&str, &str, &str, &str)]) {
    for (schema, good, bad, expected) in rows {
        let api = contract(schema, "");
        assert_eq!([said(&api, good), said(&api, bad)], ["", expected], "{schema}");
    }
}

#[test]
fn a_mismatch_names_its_path() {
    let product = "Product: {type: object, required: [name, price], properties: {price: {type: number}, note: {}}}";
    let api = contract("{properties: {products: {type: array, items: {$ref: '#/S/Product'}}}}", product);
    let rows = [
        (r#"{"products":[]}"#, ""),
        (r#"{"products":[{"name":"Vase","price":7,"more":1}]}"#, ""),
        (r#"{"products":[{"name":"Vase"}]}"#, "$.products[0].price is missing, but the contract requires it"),
        (r#"{"products":[{"name":1,"price":"7.25"}]}"#, "$.products[0].price is text, but the contract has a number"),
        (r#"{"products":{}}"#, "$.products is an object, but the contract has a list"),
    ];
    assert_says(&api, &rows);
}

#[test]
fn kinds_and_listed_values() {
    assert_rules(&[
        ("{type: integer}", "2.0", "2.5", "$ has a fraction, but the contract has a whole number"),
        ("{type: boolean}", "false", "0", "$ is a number, but the contract has a boolean"),
        ("{type: [string, null]}", "null", "true", "$ is a boolean, but the contract has text or null"),
        ("{type: string, nullable: true}", "null", "1", "$ is a number, but the contract has text or null"),
        ("{type: object}", "{}", "null", "$ is null, but the contract has an object"),
        ("{enum: [a, 1]}", "1.0", r#""b""#, r#"$ is "b", but the contract has "a" or 1"#),
        ("{enum: [1, 2, 3, 4, 5, 6, 7, 8, 9]}", "9", "0", "$ is 0, which the contract does not list"),
        ("{const: {a: [1]}}", r#"{"a":[1.0]}"#, r#"{"a":[2]}"#, "$ is a value that the contract does not list"),
        ("{const: null}", "null", "[]", "$ is not what the contract has: null"),
    ]);
}

#[test]
fn numbers() {
    assert_rules(&[
        ("{minimum: 1}", "1", "0.5", "$ is 0.5, but the contract has at least 1"),
        ("{maximum: 1}", "1.0", "2", "$ is 2, but the contract has at most 1"),
        ("{minimum: 1, exclusiveMinimum: true}", "2", "1", "$ is 1, but the contract has more than 1"),
        ("{exclusiveMaximum: 1}", "0", "1", "$ is 1, but the contract has less than 1"),
        ("{multipleOf: 0.01}", "19.99", "19.995", "$ is 19.995, but the contract has a multiple of 0.01"),
        ("{multipleOf: 2}", "-4", "9007199254740993", "$ is 9007199254740993, but the contract has a multiple of 2"),
    ]);
    assert_ne!(said(&contract("{maximum: 9007199254740992}", ""), "9007199254740993"), "");
}

#[test]
fn text_and_lists() {
    assert_rules(&[
        ("{maxLength: 2}", r#""商😀""#, r#""abc""#, "$ has 3 characters, but the contract has at most 2"),
        ("{minLength: 2}", "1", r#""a""#, "$ has 1 character, but the contract has at least 2"),
        ("{pattern: b+}", r#""abc""#, r#""a""#, "$ does not match the contract's pattern `b+`"),
        ("{minItems: 1}", "[1]", "[]", "$ has 0 items, but the contract has at least 1"),
        ("{uniqueItems: true}", "[1,true]", "[[1],2,[1.0]]", "$[2] repeats item 0, but the contract has unique items"),
        ("{prefixItems: [{}], items: false}", "[1]", "[1,2]", "$[1] is not allowed by the contract"),
        ("{items: [{const: 1}]}", "[1,2]", "[2]", "$[0] is 2, but the contract has 1"),
    ]);
}

#[test]
fn objects() {
    let patterned = "{properties: {a: {}}, patternProperties: {^x: {const: 1}}, additionalProperties: false}";
    assert_rules(&[
        (patterned, r#"{"a":0,"x1":1}"#, r#"{"b":1}"#, "$.b is not allowed by the contract"),
        (patterned, "{}", r#"{"x-y":2}"#, r#"$["x-y"] is 2, but the contract has 1"#),
        ("{additionalProperties: {const: 1}}", r#"{"a":1}"#, r#"{"7":2}"#, r#"$["7"] is 2, but the contract has 1"#),
        ("{maxProperties: 0}", "{}", r#"{"a":1}"#, "$ has 1 field, but the contract has at most 0"),
        ("{properties: {$ref: {const: 1}}}", "{}", r#"{"$ref":2}"#, r#"$["$ref"] is 2, but the contract has 1"#),
    ]);
}

#[test]
fn negation_and_conditions() {
    let conditional = "{if: {type: string}, then: {const: a}, else: {const: 1}}";
    assert_rules(&[
        ("{not: {const: 1}}", "2", "1", "$ is what the contract rules out with `not`"),
        (conditional, "1", r#""b""#, r#"$ is "b", but the contract has "a""#),
        (conditional, r#""a""#, "2", "$ is 2, but the contract has 1"),
    ]);
}

#[test]
fn what_is_not_checked_contradicts_nothing_even_when_negated() {
    for (schema, reply) in [
        ("{format: email}", r#""no""#),
        ("{pattern: '^(?!a)'}", r#""a""#),
        ("{contains: {const: 1}}", "[2]"),
        ("{dependentRequired: {a: [b]}}", r#"{"a":1}"#),
        ("{patternProperties: {'(?=a)': {}}, additionalProperties: false}", r#"{"a":1}"#),
        ("{oneOf: [{type: number}, {type: integer}]}", "1"),
    ] {
        for wrapped in [schema.into(), format!("{{not: {schema}}}"), format!("{{if: {schema}, then: false}}")] {
            assert_eq!(said(&contract(&wrapped, ""), reply), "", "{wrapped}");
        }
    }
}

#[test]
fn patterns_are_read_as_javascript_reads_them() {
    for (pattern, good, bad) in [
        (r"^\d+$", "12", "١٢"),
        (r"^[\w-.]+$", "a-b.c", "é"),
        (r"^[^\W\d]$", "a", "1"),
        (r"^\<[a[&&~~]\>$", "<&>", "<b>"),
        (r"^\/\u00e9\p{L}$", "/é商", "/e商"),
        (r"^[+--]$", ",", "a"),
        (r"^[\w--]+$", "a-b", "a b"),
        (r"^[.-\w]$", "-", ":"),
        (r"^[^--/]$", "a", "."),
        (r"^[a-c--/]$", ".", "d"),
        (r"^\s\S$", "\u{feff}\u{85}", "\u{85}a"),
        (r"\bid\b", "éid", "mid"),
    ] {
        let api = contract(&json!({ "pattern": pattern }).to_string(), "");
        let matches = [good, bad].map(|text| said(&api, &json!(text).to_string()).is_empty());
        assert_eq!(matches, [true, false], "{pattern}");
    }
}

#[test]
fn each_usual_way_to_make_a_reference_nullable_works() {
    for schema in [
        "{nullable: true, allOf: [{$ref: '#/S/A'}]}",
        "{nullable: true, oneOf: [{$ref: '#/S/A'}]}",
        "{nullable: true, $ref: '#/S/A'}",
        "{allOf: [{$ref: '#/S/A'}, {nullable: true}]}",
        "{anyOf: [{$ref: '#/S/A'}, {type: 'null'}]}",
    ] {
        let api = contract_3_0(schema, "A: {type: string, enum: [a]}");
        assert_says(&api, &[("null", ""), (r#""b""#, r#"$ is "b", but the contract has "a""#)]);
    }
}

#[test]
fn keywords_beside_a_reference_count_only_in_3_1() {
    let (schema, components) = ("{$ref: '#/S/A', maximum: 1}", "A: {type: number}");
    assert_eq!(said(&contract_3_0(schema, components), "2"), "");
    assert_eq!(said(&contract(schema, components), "2"), "$ is 2, but the contract has at most 1");
}

#[test]
fn a_write_only_field_is_never_required_of_a_reply() {
    let components = "Secret: {writeOnly: true}, User: {properties: {id: {readOnly: true}, pin: {$ref: '#/S/Secret'}}}";
    let api = contract("{allOf: [{$ref: '#/S/User'}, {required: [id, pin]}]}", components);
    assert_eq!(said(&api, "{}"), "$.id is missing, but the contract requires it");
}

#[test]
fn long_values_and_keys_may_be_secrets_and_are_not_quoted() {
    let (api, long) = (contract("{additionalProperties: {const: a}}", ""), "s".repeat(41));
    assert_eq!(said(&api, &json!({ &long: long }).to_string()), r#"$[…] is not what the contract has: "a""#);
}
