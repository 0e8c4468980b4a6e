use serde_json::{Value, json};
use truetap_contract::{OpenApi, Shape};

use crate::{contract, document, load, load_files, said};

fn nested(levels: usize, core: Value) -> Value {
    (0..levels).fold(core, |inner, _| Value::Array(vec![inner]))
}

/// Components `S0` to `S{count}`, each of which but the last uses the next as `NEXT`.
fn ladder(count: usize, rung: &str, last: &str) -> String {
    let rungs =
        (0..count).map(|at| format!("S{at}: {}, ", rung.replace("NEXT", &format!("{{$ref: '#/S/S{}'}}", at + 1))));
    format!("{}S{count}: {last}", rungs.collect::<String>())
}

#[test]
fn nesting_is_bounded_in_both_formats() {
    for name in ["a.json", "a.yaml"] {
        let load_nested = |levels: usize| {
            let lists = "[".repeat(levels - 1) + &"]".repeat(levels - 1);
            load_files(&[(name, format!(r#"{{"openapi": "3.0.3", "paths": {{}}, "x-a": {lists}}}"#))])
        };
        load_nested(100).unwrap();
        for levels in [101, 100_000] {
            let error = load_nested(levels).unwrap_err().to_string();
            assert!(error.starts_with(name) && error.ends_with("nested past the limit of 100 levels"), "{error}");
        }
    }
}

#[test]
fn aliases_cannot_expand_without_end() {
    let repeat = |level: usize| format!("a{}: &a{0} [{}]\n", level + 1, format!("*a{level},").repeat(10));
    for first in ["x".into(), "x".repeat(100_000)] {
        let error =
            load(&format!("a0: &a0 {first}\n{}", (0..9).map(repeat).collect::<String>())).unwrap_err().to_string();
        assert!(error.starts_with("api.yaml, line ") && error.contains("aliases expand past the limit"), "{error}");
    }
}

/// The error for a contract in which each file refers to a new one.
fn endless_files(padding: usize) -> String {
    let read = |name: &str| {
        let next = name.parse::<usize>().unwrap() + 1;
        let text = format!(r#"{{"openapi": "3.0.3", "paths": {{}}, "items": {{"$ref": "{next}"}}, "x-a": "#);
        Ok(format!("{text}\"{}\"}}", "x".repeat(padding)).into())
    };
    OpenApi::load("0", &read).unwrap_err().to_string()
}

#[test]
fn the_number_and_the_total_size_of_files_are_bounded() {
    assert_eq!(endless_files(0), "4999#/items/$ref: 5000 takes the contract past its limit of 5000 files");
    assert_eq!(endless_files(16 << 20), "6#/items/$ref: 7 takes the contract past its limit of 128 MiB once parsed");
}

#[test]
fn shared_fields_count_towards_the_size_each_time() {
    let main = document("3.0.3", &format!("{{allOf: [{}]}}", "{properties: {$ref: a.json}},".repeat(200)), "");
    let error = load_files(&[("api.yaml", main), ("a.json", json!({ "x".repeat(1 << 20): {} }).to_string())]);
    assert_eq!(error.unwrap_err().to_string(), "api.yaml takes the contract past its limit of 128 MiB once parsed");
}

#[test]
fn references_in_a_row_are_bounded() {
    let load_chain = |count| load(&document("3.1.0", "{}", &ladder(count, "NEXT", "{}")));
    load_chain(64).unwrap();
    let error = load_chain(65).unwrap_err().to_string();
    assert_eq!(error, "api.yaml#/components/schemas/S0 starts a chain of more than 64 `$ref`s");
}

#[test]
fn a_long_cycle_is_named_by_its_start() {
    let error =
        load(&document("3.1.0", "{}", &ladder(500, "{not: NEXT}", "{$ref: '#/S/S0'}"))).unwrap_err().to_string();
    assert!(error.ends_with("S5/not -> 989 more -> api.yaml#/components/schemas/S0"), "{error}");
}

#[test]
fn schemas_that_fork_and_meet_again_are_checked_to_the_end() {
    for keyword in ["allOf", "oneOf"] {
        let api = contract("{$ref: '#/S/S0'}", &ladder(100, &format!("{{{keyword}: [NEXT, NEXT]}}"), "{const: 1}"));
        assert_eq!(said(&api, "2"), "$ is 2, but the contract has 1");
    }
}

#[test]
fn what_lies_too_deep_contradicts_nothing() {
    let api = contract("{$ref: '#/S/A'}", "A: {type: array, uniqueItems: true, items: {$ref: '#/S/A'}}");
    let counts = [100, 1_000].map(|levels| {
        let reply = nested(levels, json!("a"));
        [api.check("GET", "/", 200, &reply).unwrap().len(), Shape::of([&nested(levels, json!(1))]).check(&reply).len()]
    });
    assert_eq!(counts, [[1, 1], [0, 0]]);
}

#[test]
fn a_check_stops_after_five_million_steps() {
    let api = contract(&format!("{{items: {{type: number, allOf: [{}]}}}}", "true,".repeat(2_500)), "");
    assert_eq!(
        said(&api, &format!("[null,{}null]", "1,".repeat(2_000))),
        "$[0] is null, but the contract has a number"
    );
}

#[test]
fn only_the_first_mismatches_are_reported() {
    let reply = json!(vec!["a"; 1_000]);
    let from_schema = contract("{items: {type: number}}", "").check("GET", "/", 200, &reply).unwrap();
    assert_eq!((from_schema.len(), &from_schema), (20, &Shape::of([&json!([1])]).check(&reply)));
}

#[test]
fn server_variables_cannot_multiply_without_end() {
    let with_url = |url: String| {
        load(&format!(
            "{{openapi: 3.0.3, paths: {{}}, servers: [{{url: '{url}', variables: {{v: {{enum: [a, b]}}}}}}]}}"
        ))
    };
    with_url("/{v}".repeat(60)).unwrap();
    let error = with_url("/{v}".repeat(6_000)).unwrap_err().to_string();
    assert!(error.starts_with("api.yaml#/servers/0/url must be a shorter URL"), "{error}");
}
