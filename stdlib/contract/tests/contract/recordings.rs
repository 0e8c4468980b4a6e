use truetap_contract::Shape;

use crate::{joined, json};

/// `samples` is a JSON list of the recorded replies.
#[track_caller]
fn assert_says(samples: &str, rows: &[(&str, &str)]) {
    let shape = Shape::of(json(samples).as_array().unwrap());
    for (reply, expected) in rows {
        assert_eq!(joined(&shape.check(&json(reply))), *expected, "{reply} against {samples}");
    }
}

#[test]
fn kinds_count_and_values_do_not() {
    let rows = [
        (r#"{"products":[{"name":"Vase","price":7.25,"colour":"red"}]}"#, ""),
        (r#"{"products":[]}"#, ""),
        (r#"{"products":[{"name":"","price":"7"}]}"#, "$.products[0].price is text, but the contract has a number"),
        (r#"{"products":[{"name":null,"price":1}]}"#, "$.products[0].name is null, but the contract has text"),
        (r#"{"products":[{"name":"Vase"}]}"#, "$.products[0].price is missing, but the contract always has it"),
        ("[]", "$ is a list, but the contract has an object"),
    ];
    assert_says(r#"[{"products":[{"name":"Mug","price":9}]}]"#, &rows);
}

#[test]
fn samples_and_items_are_pooled() {
    let rows = [
        (r#"[{"id":"a"},{"id":2,"note":null}]"#, ""),
        (r#"[{"id":true}]"#, "$[0].id is a boolean, but the contract has text or a number"),
        (r#"[{"id":1,"note":1}]"#, "$[0].note is a number, but the contract has text"),
    ];
    assert_says(r#"[[{"id":1,"note":"a"},{"id":2}], [{"id":"c","note":"b"}], []]"#, &rows);
}

#[test]
fn what_the_recording_never_showed_contradicts_nothing() {
    assert_says("[]", &[("1", "")]);
    assert_says(r#"[{"a":[],"b":null,"c":{}}]"#, &[(r#"{"a":[1,"x"],"b":{"x":1},"c":{"x":1}}"#, "")]);
}

#[test]
fn keys_that_are_data_need_not_come_again() {
    for (recorded, other) in [
        (r#"{"17":1}"#, "18"),
        (r#"{"2024-03-01":1}"#, "2025-01-01"),
        (r#"{"0b9e4c1a-77aa-4bfe-8c1d-aabbccddeeff":1}"#, "first"),
        (r#"{"SKU-12":1,"cus_NffrFeUfNV2Hib":1}"#, "SKU-9"),
        (r#"{"ann@shop.test":1,"/cart":1}"#, "bob@shop.test"),
        (r#"{"EUR":1,"USD":1}"#, "GBP"),
        (r#"{"red":1,"blue":1}, {"green":1,"pink":1}"#, "grey"),
    ] {
        let shape = Shape::of(json(&format!("[{recorded}]")).as_array().unwrap());
        let counts = ["1", "true"].map(|value| shape.check(&json(&format!(r#"{{"{other}":{value}}}"#))).len());
        assert_eq!(counts, [0, 1], "{recorded}");
    }
    let missing = "$.u9.n is missing, but the contract always has it";
    assert_says(r#"[{"u1":{"n":1},"u2":{"n":2}}]"#, &[(r#"{"u9":{}}"#, missing)]);
    assert_says(r#"[{"total":1,"17":"a"}]"#, &[(r#"{"total":2,"18":"b","more":true}"#, "")]);
}

#[test]
fn names_with_digits_are_still_fields() {
    for name in ["line1", "sha256", "ID", "address_2", "i18n"] {
        let missing = format!("$.{name} is missing, but the contract always has it");
        assert_says(&format!(r#"[{{"{name}":1}}]"#), &[("{}", &missing)]);
    }
}

#[test]
fn a_slip_in_a_name_is_told_with_the_name_that_was_meant() {
    let samples = r#"[{"price":1,"first_name":"","address":"","line1":"","date":"","id":1}, {"price":1}]"#;
    for (key, meant) in [("firstName", "first_name"), ("adress", "address"), ("daet", "date")] {
        let expected = format!(r#"$.{key} is not in the contract, whose nearest field is "{meant}""#);
        assert_says(samples, &[(&format!(r#"{{"price":1,"{key}":""}}"#), &expected)]);
    }
    let rows = [
        (r#"{"unit_price":1}"#, r#"$.unit_price is not in the contract, whose nearest field is "price""#),
        (r#"{"price":1,"prices":1,"line2":"","rate":1,"_id":1,"address_id":1}"#, ""),
    ];
    assert_says(samples, &rows);
}
