use serde_json::json;
use truetap_driver::Request;
use truetap_sandbox::{json_contains, request_json};

use crate::{headers, request};

#[test]
fn a_subset_may_leave_out_keys_at_any_depth() {
    let order = json!({ "id": 7, "note": null, "lines": [{ "sku": "mug", "qty": 2 }, { "sku": "pot", "qty": 1 }] });
    assert!(json_contains(&order, &json!({ "note": null, "lines": [{ "qty": 2.0 }, {}] })));
    for subset in [json!({ "id": "7" }), json!({ "gift": null }), json!({ "lines": [] }), json!([])] {
        assert!(!json_contains(&order, &subset), "{subset}");
    }
}

#[test]
fn long_integers_compare_exactly() {
    assert!(!json_contains(&json!(9_007_199_254_740_993_u64), &json!(9_007_199_254_740_992_u64)));
}

#[test]
fn a_closure_sees_the_request_as_a_map() {
    let sent = Request {
        headers: headers(&[("X-Tag", "a"), ("x-tag", "b")]),
        body: br#"{"qty":4}"#.to_vec(),
        ..request("POST", "/quote?q=blue+mug&n=1&n=2")
    };
    let expected = json!({
        "method": "POST", "url": sent.url, "path": "/quote", "query": { "q": "blue mug", "n": "1" },
        "headers": { "x-tag": "a, b" }, "body": r#"{"qty":4}"#, "json": { "qty": 4 },
    });
    assert_eq!(request_json(&sent), expected);
}

#[test]
fn a_body_that_is_not_json_has_none() {
    let map = request_json(&Request { body: b"qty=\xff".to_vec(), ..request("POST", "/") });
    assert_eq!((&map["body"], &map["json"]), (&json!("qty=\u{fffd}"), &json!(null)));
}
