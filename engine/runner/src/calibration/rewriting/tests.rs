use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use truetap_bindings::literals::{arguments_at, json_document};

use super::*;
use crate::calibration::discretion::Discretion;
use crate::calibration::shapes::tests::value_of;
use crate::calibration::shapes::{Shape, fit};

/// `text` is JSON, or a script whose call of `f` is given the value.
fn rewritten(text: &str, mock: Option<Value>, real: Value) -> Option<String> {
    let (notation, written) = match text.find("f(") {
        Some(call) => (Notation::Rhai, arguments_at(text, call).unwrap().remove(0)),
        None => (Notation::Json, json_document(text).unwrap()),
    };
    let mock = mock.unwrap_or(written.value());
    let (fitted, _) = fit(&mock, &Shape::of(vec![&real]).unwrap(), &Discretion::default());
    let edits = edits_for(text, notation, &written, &fitted)?;
    let new = spliced(text, 0..text.len(), edits.into_iter().map(|edit| (edit.span, edit.text)).collect());
    assert!(notation.is_valid(&new), "{new}");
    Some(new)
}

#[test]
fn comments_and_layout_are_kept() {
    let old = "f(#{\n  // cheap\n  unit_price: 0x10, // each\n  old: 1,\n  older: 2, // why\n  id: 1 /* ! */,\n})";
    let new = "f(#{\n  // cheap\n  unitPrice: 0x10, // each\n  // why\n  id: \"1\" /* ! */,\n  \"a b\": \"\\\"\",\n})";
    let real = json!({ "unitPrice": 1, "id": "2", "a b": "\"" });
    for line_end in ["\n", "\r\n"] {
        assert_eq!(rewritten(&old.replace('\n', line_end), None, real.clone()), Some(new.replace('\n', line_end)));
    }
}

#[test]
fn any_entries_may_go_and_come_in_any_layout() {
    let layouts = [("{ ", ", ", " }"), ("{\n  ", ",\n  ", "\n}")];
    for ((open, between, close), choice) in layouts.into_iter().flat_map(|it| (0..16).map(move |bits| (it, bits))) {
        let text = |keys: &[&str]| {
            format!("{open}{}{close}", keys.iter().map(|key| format!("\"{key}\": 1")).collect::<Vec<_>>().join(between))
        };
        let all = ["a", "b", "c", "z"].into_iter().enumerate();
        let keys: Vec<&str> = all.filter(|(bit, _)| choice >> bit & 1 == 1).map(|(_, key)| key).collect();
        if keys.iter().any(|key| *key != "z") {
            let real = serde_json::from_str(&text(&keys)).unwrap();
            assert_eq!(rewritten(&text(&["a", "b", "c"]), None, real), Some(text(&keys)));
        }
    }
}

#[test]
fn an_envelope_goes_around_the_text_as_it_is() {
    let real = json!({ "data": { "id": 2 }, "ok": true });
    assert_eq!(rewritten("f(#{id:1 /* ! */})", None, real).unwrap(), "f(#{ data: #{id:1 /* ! */}, ok: true })");
    assert_eq!(rewritten("f(#{ data: #{id:1} })", None, json!({ "id": 2 })).unwrap(), "f(#{id:1})");
    let tall = |value: Value| format!("{value:#}");
    assert_eq!(rewritten(&tall(json!({ "data": [1] })), None, json!([2])), Some(tall(json!([1]))));
}

#[test]
fn a_constant_is_changed_where_it_is_declared() {
    let new = rewritten("const A = #{ id: 1 }; f([A])", None, json!({ "data": [{ "id": "2" }] }));
    assert_eq!(new.unwrap(), "const A = #{ id: \"1\" }; f(#{ data: [A] })");
    assert_eq!(rewritten("const A = #{ items: [] }; f(A)", None, json!([1])).unwrap(), "const A = []; f(A)");
}

#[test]
fn what_is_computed_may_move_but_not_change() {
    let rewritten = |real| rewritten("f(#{ item_id: g() })", Some(json!({ "item_id": 1 })), real);
    assert_eq!(rewritten(json!({ "itemId": 2 })).unwrap(), "f(#{ itemId: g() })");
    assert_eq!(rewritten(json!({ "itemId": "2" })), None);
}

fn any_value() -> impl Strategy<Value = Value> {
    let scalar = prop::sample::select(vec![json!(null), json!(true), json!(1), json!(7.25), json!("7"), json!("é\"}")]);
    let key = prop::sample::select(vec!["id", "item_id", "itemId", "data", "name", "title", "total", "1", "fn"]);
    scalar.prop_recursive(4, 24, 4, move |inner| {
        let map = prop::collection::btree_map(key.clone(), inner.clone(), 0..5).prop_map(|map| json!(map));
        prop_oneof![1 => prop::collection::vec(inner, 0..3).prop_map(Value::from), 3 => map]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_text_says_what_was_decided_and_each_change_has_a_reason(mock in any_value(), real in any_value(), is_tall: bool) {
        let (fitted, changes) = fit(&mock, &Shape::of(vec![&real]).unwrap(), &Discretion::default());
        let text = if is_tall { format!("{mock:#}") } else { mock.to_string() };
        let new: Value = serde_json::from_str(&rewritten(&text, None, real).unwrap()).unwrap();
        prop_assert_eq!(&new, &value_of(&fitted, &mock));
        prop_assert_eq!(new == mock, changes.iter().all(|change| change.is_doubt()), "{:?}", changes);
    }
}
