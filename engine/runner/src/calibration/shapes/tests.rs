use serde_json::json;

use super::*;
use crate::calibration::discretion::Discretion;

pub fn value_of(fitted: &Fitted, old: &Value) -> Value {
    match fitted {
        Fitted::Kept(path) => {
            let turn = |value: Value, turn: &Turn| match turn {
                Turn::Key(key) => value[key].clone(),
                Turn::Item(index) => value[index].clone(),
            };
            path.0.iter().fold(old.clone(), turn)
        }
        Fitted::Converted(_, value) | Fitted::New(value) => value.clone(),
        Fitted::List(_, items) => items.iter().map(|item| value_of(item, old)).collect(),
        Fitted::Map(_, entries) => entries.iter().map(|(key, it)| (key.clone(), value_of(it, old))).collect(),
    }
}

/// Also checks that a second calibration would change nothing.
#[track_caller]
fn assert_fits(mock: Value, real: Value, expected: Value, reasons: &[&str]) {
    let (shape, discretion) = (Shape::of(vec![&real]).unwrap(), Discretion::default());
    let (fitted, changes) = fit(&mock, &shape, &discretion);
    let mut said: Vec<String> = changes.iter().map(Change::to_string).collect();
    said.sort();
    said.dedup();
    assert_eq!(value_of(&fitted, &mock), expected);
    assert_eq!(said, reasons);
    assert_eq!(fit(&expected, &shape, &discretion).0, Fitted::Kept(Path::default()));
}

#[test]
fn what_makes_a_scenario_stays() {
    let mock = json!({ "items": [], "owner": null, "tags": ["a"], "extra": {}, "note": "x", "stock": { "9": 0 } });
    let real = json!({
        "items": [{ "id": 1 }], "owner": { "id": 1 }, "tags": ["b", "c"], "extra": { "a": 1 }, "note": null,
        "stock": { "1": 4 }
    });
    assert_fits(mock.clone(), real, mock, &[]);
}

#[test]
fn each_item_gains_what_every_real_one_has_and_loses_what_none_has() {
    assert_fits(
        json!([{ "name": "A", "legacy": "x" }, { "name": "B", "sale": true }]),
        json!([{ "name": "C", "sku": "c1", "badge": 1 }, { "name": "D", "sku": "d1", "sale": false }]),
        json!([{ "name": "A", "sku": "c1" }, { "name": "B", "sku": "d1", "sale": true }]),
        &["`[].legacy` is no longer sent", "`[].sku` is new"],
    );
}

#[test]
fn a_renamed_field_keeps_its_value() {
    assert_fits(
        json!({ "in_stock": false, "name": "Kettle", "cur": "EUR", "user": { "id": 1, "age": 9 } }),
        json!({ "inStock": true, "title": "Lamp", "currency": "EUR", "buyer": { "id": 2, "age": 40 } }),
        json!({ "inStock": false, "title": "Kettle", "currency": "EUR", "buyer": { "id": 1, "age": 9 } }),
        &[
            "`cur` is now `currency`",
            "`in_stock` is now `inStock`",
            "`name` seems to be `title` now (a guess)",
            "`user` is now `buyer`",
        ],
    );
}

#[test]
fn an_empty_list_stays_empty_in_an_envelope() {
    let real = json!({ "data": [{ "id": 1 }], "errors": [], "total": 24 });
    let reasons = ["`errors` is new", "`total` is new", "the reply is now within `data`"];
    assert_fits(json!([]), real, json!({ "data": [], "errors": [], "total": 0 }), &reasons);
    assert_fits(json!({ "items": [] }), json!([1]), json!([]), &["`items` is now the reply"]);
    let (real, expected) = (json!({ "rows": [1], "row_count": 1 }), json!({ "rows": [7, 8], "row_count": 2 }));
    assert_fits(json!({ "rows": [7, 8] }), real, expected, &["`row_count` is new"]);
    let reasons = ["`coupons` seems to be `offers` now (a guess)"];
    assert_fits(json!({ "coupons": [] }), json!({ "offers": [1] }), json!({ "offers": [] }), &reasons);
}

#[test]
fn fields_move_between_maps() {
    assert_fits(
        json!({ "id": 1, "name": "A" }),
        json!({ "data": { "id": 2, "name": "B", "owner": { "id": 3 } } }),
        json!({ "data": { "id": 1, "name": "A", "owner": { "id": 3 } } }),
        &["`data.owner` is new", "the reply is now within `data`"],
    );
    assert_fits(
        json!({ "price": 7.25, "address": { "city": "Pécs", "zip": 1 } }),
        json!({ "price": { "amount": "1.00", "currency": "EUR" }, "city": "Eger" }),
        json!({ "price": { "amount": "7.25", "currency": "EUR" }, "city": "Pécs" }),
        &[
            "`address.city` is now `city`",
            "`address.zip` is no longer sent",
            "`price.amount` is now text",
            "`price.currency` is new",
            "`price` is now `price.amount`",
        ],
    );
}

#[test]
fn a_value_is_converted_only_without_loss() {
    assert_fits(
        json!({ "a": "7.25", "b": 7.5, "c": 0, "d": "soon" }),
        json!({ "a": 1, "b": "12.00", "c": true, "d": 5 }),
        json!({ "a": 7.25, "b": "7.50", "c": false, "d": "soon" }),
        &[
            "`a` is now a number",
            "`b` is now text",
            "`c` is now true or false",
            "`d` is now a number, which the mock's value can't be turned into",
        ],
    );
}

#[test]
fn what_is_unclear_is_left_alone() {
    let mock = json!({ "errors": { "email": "taken" } });
    let reasons = ["`errors` has no field in common with the server's"];
    assert_fits(mock.clone(), json!({ "errors": { "phone": "short" } }), mock, &reasons);
    let mock = json!({ "id": 1, "orders": [] });
    let reasons = ["`orders` has moved, and several fields could be it"];
    assert_fits(mock.clone(), json!({ "id": 1, "open": [1], "closed": [2] }), mock, &reasons);
}
