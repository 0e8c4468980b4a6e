use std::time::Duration;

use serde_json::{Value, json};
use truetap_driver::{Fetched, Reply, Request, Routing, header};
use truetap_sandbox::{MAX_BODY_BYTES, MockReply, SandboxError};

use crate::{headers, request};

fn mock(reply: Value) -> Result<MockReply, SandboxError> {
    MockReply::from_json(&reply, &|path| match path {
        "logo.png" => Ok(vec![0x89, b'P']),
        "huge.bin" => Ok(vec![0; MAX_BODY_BYTES + 1]),
        _ => Err("no such file".into()),
    })
}

fn answer_to(request: &Request, reply: Value) -> Reply {
    let Routing::Answer(reply) = mock(reply).unwrap().routing(request) else { panic!("not an answer") };
    reply
}

fn answer(reply: Value) -> Reply {
    answer_to(&request("GET", "/"), reply)
}

fn patched(real: Reply, reply: Value) -> Reply {
    let mock = mock(reply).unwrap();
    assert!(mock.is_patch());
    let Routing::Watch(watch) = mock.routing(&request("GET", "/")) else { panic!("the real reply is not awaited") };
    let Routing::Answer(reply) = watch(Fetched::Whole(real)) else { panic!("the real reply is not replaced") };
    reply
}

#[test]
fn each_kind_of_content_has_its_type() {
    for (map, content_type, body) in [
        (json!({}), "text/plain", &b""[..]),
        (json!({ "json": [1] }), "application/json", b"[1]"),
        (json!({ "json": null }), "application/json", b"null"),
        (json!({ "file": "logo.png" }), "image/png", b"\x89P"),
        (json!({ "body": "é", "headers": { "Content-Type": "text/html" } }), "text/html; charset=utf-8", b"\xc3\xa9"),
    ] {
        let reply = answer(map);
        assert_eq!((reply.status, header(&reply.headers, "content-type")), (200, Some(content_type)));
        assert_eq!(reply.body, body);
    }
}

#[test]
fn headers_repeat_but_cannot_misdescribe_the_body() {
    let given = json!({ "Set-Cookie": ["a=1", "b=2"], "Content-Length": 99, "Content-Encoding": "gzip" });
    let reply = answer(json!({ "body": "abc", "headers": given }));
    assert_eq!(reply.headers[..2], headers(&[("Set-Cookie", "a=1"), ("Set-Cookie", "b=2")]));
    assert_eq!(header(&reply.headers, "content-length"), Some("3"));
    assert_eq!(header(&reply.headers, "content-encoding"), None);
}

#[test]
fn head_gets_the_length_without_the_body() {
    let reply = answer_to(&request("HEAD", "/"), json!({ "body": "abc" }));
    assert_eq!((header(&reply.headers, "content-length"), reply.body.len()), (Some("3"), 0));
}

#[test]
fn another_origin_may_read_the_reply_with_credentials() {
    let from_app = Request { headers: headers(&[("Origin", "https://app.test")]), ..request("GET", "/") };
    let reply = answer_to(&from_app, json!({ "headers": { "X-Total": 3 } }));
    assert_eq!(header(&reply.headers, "access-control-allow-origin"), Some("https://app.test"));
    assert_eq!(header(&reply.headers, "access-control-allow-credentials"), Some("true"));
    assert!(header(&reply.headers, "access-control-expose-headers").unwrap().contains("X-Total"));

    let refusing = answer_to(&from_app, json!({ "headers": { "Access-Control-Allow-Origin": "https://else.test" } }));
    assert!(refusing.headers.iter().all(|(_, value)| value != "https://app.test"));
}

#[test]
fn an_abort_keeps_its_options_across_threads() {
    let abort = mock(json!({ "abort": true, "times": 2, "delay_ms": 1500.0, "optional": true })).unwrap();
    let routing = std::thread::scope(|scope| scope.spawn(|| abort.routing(&request("GET", "/"))).join().unwrap());
    assert!(matches!(routing, Routing::Abort));
    assert_eq!((abort.times(), abort.delay(), abort.optional()), (Some(2), Duration::from_millis(1500), true));
    assert_eq!(answer(json!({ "abort": false, "status": 204, "body": "" })).status, 204);
}

#[test]
fn a_patch_merges_into_the_real_reply() {
    let real = Reply {
        status: 201,
        headers: headers(&[("Content-Encoding", "br"), ("Content-Length", "9"), ("ETag", "1"), ("X-Tag", "real")]),
        body: "\u{feff}{\"plan\":{\"seats\":3,\"tier\":\"Free\"},\"trial\":true}".into(),
    };
    let changes = json!({ "plan": { "tier": "Gold" }, "trial": null });
    let reply = patched(real, json!({ "patch": changes, "headers": { "x-tag": "mock" } }));
    assert_eq!((reply.status, &reply.body[..]), (201, &br#"{"plan":{"seats":3,"tier":"Gold"}}"#[..]));
    let found = ["content-length", "content-encoding", "etag", "x-tag"].map(|name| header(&reply.headers, name));
    assert_eq!(found, [Some("34"), None, None, Some("mock")]);
}

#[test]
fn a_patch_leaves_a_reply_that_is_not_json() {
    let real = Reply { status: 502, headers: Vec::new(), body: b"<h1>Bad gateway</h1>".to_vec() };
    assert_eq!(patched(real.clone(), json!({ "patch": { "ok": true }, "status": 200 })), real);
}

#[test]
fn a_bad_reply_says_what_is_wrong() {
    for (map, wanted) in [
        (json!([1]), "must be a map such as #{ json: [] }, not a list"),
        (json!({ "stauts": 200 }), "did you mean `status`?"),
        (json!({ "delay": 5 }), "did you mean `delay_ms`?"),
        (json!({ "colour": 5 }), "its keys are status, json"),
        (json!({ "json": 1, "patch": {} }), "both `json` and `patch`"),
        (json!({ "abort": true, "status": 500 }), "both `abort` and `status`"),
        (json!({ "abort": "yes" }), "true or false"),
        (json!({ "status": 101 }), "from 200 to 599, not 101"),
        (json!({ "status": "200" }), "not \"200\""),
        (json!({ "status": 204, "json": {} }), "status 204 has no body"),
        (json!({ "times": 0 }), "from 1 to"),
        (json!({ "times": 1.5 }), "a whole number"),
        (json!({ "delay_ms": 600_001 }), "from 0 to 600000"),
        (json!({ "body": {} }), "a string, not a map"),
        (json!({ "headers": { "X Tag": "a" } }), "\"X Tag\" is not a valid header name"),
        (json!({ "headers": { "X-Tag": "a\r\nb" } }), "without control characters"),
        (json!({ "file": "gone.json" }), "\"gone.json\": no such file"),
        (json!({ "file": "huge.bin" }), "the limit is 32 MiB"),
    ] {
        let message = mock(map).unwrap_err().to_string();
        assert!(message.contains(wanted), "{message}");
    }
}
