use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};
use truetap_contract::{Mismatch, Shape};

use crate::{contract, document, load, load_files};

fn values(keys: &'static str) -> impl Strategy<Value = Value> {
    let scalars = prop::sample::select(vec![json!(null), json!(true), json!(1), json!(2.5), json!("a")]);
    scalars.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            btree_map(keys, inner, 0..4).prop_map(Value::from_iter)
        ]
    })
}

/// A schema that admits this value and no other.
fn exact_schema(value: &Value) -> Value {
    match value {
        Value::Array(items) => {
            let prefix: Vec<_> = items.iter().map(exact_schema).collect();
            json!({ "type": "array", "prefixItems": prefix, "items": false, "minItems": items.len() })
        }
        Value::Object(members) => {
            let fields: Map<_, _> = members.iter().map(|(key, member)| (key.clone(), exact_schema(member))).collect();
            let names: Vec<_> = members.keys().collect();
            json!({ "type": "object", "required": names, "properties": fields, "additionalProperties": false })
        }
        _ => json!({ "const": value }),
    }
}

fn check(schema: Value, reply: &Value) -> Vec<Mismatch> {
    contract(&schema.to_string(), "").check("GET", "/", 200, reply).unwrap()
}

const KEYS: &str = "a|b|name|nmae|u1|u2|17|EUR|USD";
const KEYWORDS: &str = "type|enum|items|properties|required|allOf|oneOf|not|if|then|discriminator|mapping|\
                        propertyName|pattern|minimum|multipleOf|maxItems|nullable";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_recorded_reply_fits_its_recording_in_any_order(samples in vec(values(KEYS), 1..5)) {
        let shape = Shape::of(&samples);
        prop_assert_eq!(&shape, &Shape::of(samples.iter().rev()));
        for sample in &samples {
            prop_assert_eq!(shape.check(sample), []);
        }
    }

    #[test]
    fn exact_schemas_combine_as_logic_says(one in values(KEYS), other in values(KEYS)) {
        let (first, second, same) = (exact_schema(&one), exact_schema(&other), one == other);
        prop_assert_eq!(check(json!({ "oneOf": [second, first] }), &one), []);
        prop_assert_eq!(check(json!({ "allOf": [first, second] }), &one).is_empty(), same);
        prop_assert_eq!(check(json!({ "not": second }), &one).is_empty(), !same);
    }

    #[test]
    fn any_schema_is_used_or_refused_with_a_place(schema in values(KEYWORDS), reply in values(KEYS)) {
        match load(&document("3.1.0", "{$ref: '#/S/A'}", &format!("A: {schema}"))) {
            Ok(api) => prop_assert!(api.check("GET", "/", 200, &reply).is_some()),
            Err(error) => prop_assert!(error.to_string().starts_with("api.yaml#/components/schemas/A"), "{error}"),
        }
    }

    #[test]
    fn json_that_is_cut_anywhere_says_so(value in values(KEYS), cut in any::<prop::sample::Index>()) {
        let text = format!("{:#}", json!({ "openapi": "3.0.3", "paths": {}, "x-a": value }));
        let error = load_files(&[("a.json", &text[..1 + cut.index(text.len() - 1)])]).unwrap_err().to_string();
        prop_assert!(error.starts_with("a.json, line ") && error.ends_with("cut short?"), "{error}");
    }
}
