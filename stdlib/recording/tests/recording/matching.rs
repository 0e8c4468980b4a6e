//! What may differ between a request and its entry.

use std::sync::Arc;

use truetap_recording::{Known, Player, Recording, Staging, now_ms};

use super::{ask, ask_knowing, entries, player};

const UUID: &str = "3f0c8a52-7b1e-4d69-9a44-c2e5d81b6f07";
const OTHER_UUID: &str = "91d2b7e0-55aa-4c10-8f3e-0a7c6d5e4f21";

fn form(boundary: &str, stars: u8, photo: &str) -> String {
    let part = |head: &str, content: &str| {
        format!("--{boundary}\r\nContent-Disposition: form-data; {head}\r\n\r\n{content}\r\n")
    };
    let parts = part("name=\"stars\"", &stars.to_string()) + &part("name=\"photo\"; filename=\"a.png\"", photo);
    format!("POST /reviews {parts}--{boundary}--\r\n")
}

fn graphql(query: &str, id: u8) -> String {
    format!("POST /graphql {}", serde_json::json!({ "query": query, "variables": { "id": id } }))
}

#[test]
fn noise_may_differ() {
    let (now, iso) = (now_ms() | 1, jiff::Timestamp::from_millisecond(now_ms() | 1).unwrap());
    let pairs: [(&str, &str); 25] = [
        ("GET /a?x=1&y=2", "GET /a?y=2&x=1"),
        ("GET /a?q=blue+mug", "GET /a?q=blue%20mug"),
        ("GET /io?EIO=4&t=QB27LJD", "GET /io?EIO=4&t=QB-xyzA"),
        ("GET /a?v=m7ubkrsh", "GET /a?v=m7ubks3k"),
        ("GET /a?state=aZ3%2Bk9Qw%2Fx7Lp2Rt%3D", "GET /a?state=Qm8%2Fv1Bn%2Bc4Yh6Wd%3D"),
        ("PUT /a/V1StGXR8_Z5jdHi6B-myT", "PUT /a/4f90d13a42Xy-Qk_7LmPz"),
        (r#"POST /a {"timestamp":1600000000000}"#, r#"POST /a {"timestamp":1700000000123}"#),
        ("GET /a?_=1741082404000", "GET /a?_=5"),
        ("GET /a?t=1600000000", "GET /a"),
        ("GET /a?1741082404000", &format!("GET /a?{now}")),
        ("GET /a?r=0.8123456789012", "GET /a?r=0.1098765432109"),
        ("GET /a?cb=k3j4h5g", "GET /a?cb=9z8y7xw"),
        ("GET /a?v=1741082404321", &format!("GET /a?v={now}")),
        ("GET /a?since=1740996004321", &format!("GET /a?since={}", now - 86_400_000)),
        ("GET /a?ts=1741082404&sign=0123456789abcdef0123", "GET /a?ts=1799999999&sign=fedcba98765432100123"),
        (r#"POST /a {"a":1,"b":{"c":2.0,"d":3}}"#, r#"POST /a { "b": {"d":3, "c":2}, "a":1 }"#),
        (r#"POST /a {"meta":{"clientNonce":"x"}}"#, r#"POST /a {"meta":{"clientNonce":"y"}}"#),
        (r#"POST /a {"requestId":"a1b2c3d4e5"}"#, r#"POST /a {"requestId":"z9y8x7w6v5"}"#),
        (r#"POST /a {"placed":"2025-03-04T10:00:04.321Z"}"#, &format!(r#"POST /a {{"placed":"{iso}"}}"#)),
        (r#"POST /a {"id":1741082404321}"#, &format!(r#"POST /a {{"id":{now}}}"#)),
        (&format!(r#"POST /a {{"key":"{UUID}"}}"#), &format!(r#"POST /a {{"key":"{OTHER_UUID}"}}"#)),
        ("POST /a csrfmiddlewaretoken=abc&n=1", "POST /a n=1&csrfmiddlewaretoken=def"),
        (&form("one", 5, "png"), &form("another", 5, "png")),
        (&form("one", 5, ""), &form("another", 5, "png")),
        (
            &graphql("query Cart { cart(of: \"a  b\") { id, total } }", 1),
            &graphql("query Cart{cart(of:\"a  b\"){\n id\n total}}", 1),
        ),
    ];
    for (recorded, today) in pairs {
        assert_eq!(ask(&mut player(&[(recorded, "yes")]), today).as_deref(), Ok("yes"), "{recorded}");
    }
}

#[test]
fn business_values_may_not_and_the_miss_names_them() {
    let triples: [(&str, &str, &str); 24] = [
        ("GET /items/7", "GET /items/8", "the path is /items/8, and was /items/7"),
        ("GET /a?variantId=TEE100-M", "GET /a?variantId=MUG200-XL", "`variantId`"),
        ("GET /a?itemId=item0001", "GET /a?itemId=item0002", "`itemId`"),
        ("GET /a?requestId=REQ-10001", "GET /a?requestId=REQ-10002", "`requestId`"),
        ("GET /a?dc=us-east-1", "GET /a?dc=eu-west-2", "`dc`"),
        ("GET /a?timestamp=2024-01-01T00:00:00Z", "GET /a?timestamp=2024-06-01T00:00:00Z", "`timestamp`"),
        ("GET /a", "POST /a", "the method is POST, and was GET"),
        ("GET /a", "GET http://other.test/a", "the origin is http://other.test, and was http://shop.test"),
        ("GET /a?page=1", "GET /a?page=2", "`page` in the query is \"2\", and was \"1\""),
        ("GET /a?page=1", "GET /a", "`page` in the query is missing"),
        ("GET /a?t=shoes", "GET /a?t=hats", "`t` in the query"),
        ("GET /a?r=500", "GET /a?r=900", "`r` in the query"),
        ("GET /a?tag=x&tag=y", "GET /a?tag=x&tag=z", "is \"z\", and was \"y\""),
        ("GET /a?from=2025-03-04", "GET /a?from=2025-03-05", "`from` in the query"),
        ("GET /a?phone=2025550143", "GET /a?phone=2025550144", "`phone` in the query"),
        ("GET /a?sku=AB12CD34EF", "GET /a?sku=AB12CD34EG", "`sku` in the query"),
        (r#"POST /a {"items":[{"qty":1}]}"#, r#"POST /a {"items":[{"qty":2}]}"#, "`items[0].qty` in the body is 2"),
        (r#"POST /a {"qty":1}"#, r#"POST /a {"qty":"1"}"#, "is \"1\", and was 1"),
        (r#"POST /a {"slot":"2025-03-04T10:00:00Z"}"#, r#"POST /a {"slot":"2025-03-04T10:05:00Z"}"#, "`slot`"),
        (r#"POST /a {"timestamp":1741082400000}"#, r#"POST /a {"timestamp":1741082400000,"gift":true}"#, "`gift`"),
        (&form("one", 5, "png"), &form("one", 4, "png"), "`stars` in the body"),
        (&form("one", 5, "png"), &form("one", 5, "gif"), "the file's content"),
        (&graphql("query Cart { id }", 1), &graphql("query Orders { id }", 1), "`query` in the body"),
        (&graphql("query Cart { id }", 1), &graphql("query Cart { id }", 2), "`variables.id` in the body"),
    ];
    for (recorded, today, words) in triples {
        let miss = ask(&mut player(&[("GET /far/away/indeed", ""), (recorded, "no")]), today).unwrap_err();
        assert!(miss.contains(words), "{miss}");
    }
}

#[test]
fn an_id_that_the_page_made_up_stands_for_the_recorded_one_from_then_on() {
    let (put, get) = (|id| format!("PUT /notes/{id}"), |id| format!("GET /notes/{id}"));
    let mut player = player(&[(&put(UUID), UUID), (&get(UUID), "note")]);
    assert_eq!(ask(&mut player, &put(OTHER_UUID)).unwrap(), OTHER_UUID);
    assert!(ask(&mut player, &get("00000000-0000-4000-8000-00000000000a")).is_err());
    assert_eq!(ask(&mut player, &get(OTHER_UUID)).unwrap(), "note");
}

#[test]
fn an_id_that_was_served_typed_or_may_have_come_from_elsewhere_is_not_made_up() {
    let (recorded, today) = (format!("GET /orders/{UUID}"), format!("GET /orders/{OTHER_UUID}"));
    for listed in [UUID, OTHER_UUID] {
        let mut player = player(&[("GET /orders", listed), (&recorded, "order")]);
        ask(&mut player, "GET /orders").unwrap();
        assert!(ask(&mut player, &today).is_err(), "{listed}");
    }
    let typed = Known { typed: vec![format!("/orders/{OTHER_UUID}")], ..Known::default() };
    assert!(ask_knowing(&mut player(&[(&recorded, "order")]), &today, &typed).is_err());

    let mut partial = Player::new(Arc::new(Recording::new(entries(&[(&recorded, "order")]), None)), Staging::default());
    assert!(ask(&mut partial, &today).is_err());
    assert!(ask(&mut partial, &today.replace("4c10-8f3e", Player::UUID_MARK)).is_ok());
}

#[test]
fn a_reply_repeats_todays_callback() {
    let mut player = player(&[("GET /a?callback=jQuery1234_5678", "jQuery1234_5678({})")]);
    assert_eq!(ask(&mut player, "GET /a?callback=jQuery9999_0000").unwrap(), "jQuery9999_0000({})");
}

#[test]
fn a_placeholder_that_was_served_must_come_back_as_it_is() {
    let mut player = player(&[("GET /offer", "__cookie_coupon__"), ("POST /pay code=__cookie_coupon__", "paid")]);
    ask(&mut player, "GET /offer").unwrap();
    assert_eq!(
        ["bogus", "__cookie_coupon__"].map(|it| ask(&mut player, &format!("POST /pay code={it}")).is_ok()),
        [false, true]
    );
}
