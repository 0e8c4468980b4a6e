//! HAR files, as Truetap and other tools write them.

use std::io::Write;

use base64::prelude::*;
use proptest::prelude::*;
use serde_json::{Value, json};
use truetap_driver::{Message, Request, Speaker, header};
use truetap_recording::{Entry, Making, Outcome, Recording, Said};
use truetap_types::Root;

use super::{THEN_MS, ask, entries, player_of, seeded};

fn load(bytes: impl AsRef<[u8]>) -> Result<Recording, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("hars")).unwrap();
    std::fs::write(folder.path().join("hars/a.har"), bytes).unwrap();
    std::fs::write(folder.path().join("hars/body.dat"), "attached").unwrap();
    Recording::load(&Root::new(folder.path()).unwrap(), "hars/a.har").map_err(|error| error.to_string())
}

fn har(request: Value, response: Value) -> String {
    let mut entry = json!({ "request": { "method": "GET", "url": "http://shop.test/a" }, "response": response });
    entry["request"].as_object_mut().unwrap().extend(request.as_object().unwrap().clone());
    format!("{:#}", json!({ "log": { "entries": [entry] } }))
}

fn entry_with(response: Value) -> Entry {
    load(har(json!({}), response)).unwrap().entries()[0].clone()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_written_is_read_back(sent in any::<Vec<u8>>(), text in ".*", bytes in any::<Vec<u8>>()) {
        let mut all = entries(&[("POST /a?x=1", &text), ("GET /b", ""), ("GET /c", ""), ("GET /d", "")]);
        all[0].request.body = sent;
        (all[1].outcome, all[2].outcome) = (Outcome::Failed("ConnectionRefused".to_owned()), Outcome::Unanswered);
        let said = [Message::Text(text), Message::Binary(bytes), Message::NORMAL_CLOSE];
        all[3].messages = Some(said.map(|message| Said { speaker: Speaker::App, message, at_ms: THEN_MS, step: 2 }).into());
        (all[3].request, all[3].step, all[3].ended_in) = (Request::socket("ws://shop.test/d".to_owned()), 1, 2);
        let (recording, mut file) = (Recording::new(all, Some(Making { format: 1, ..Making::default() })), Vec::new());
        recording.write(&mut file).unwrap();
        let read = load(&file).unwrap();
        prop_assert_eq!((read.entries(), &read.making), (recording.entries(), &recording.making));
    }

    #[test]
    fn a_file_cut_anywhere_is_refused_with_the_place(share in 0.0..1.0f64) {
        let whole = har(json!({}), json!({ "status": 200, "content": { "text": "Grüße" } }));
        let error = load(&whole.as_bytes()[..(whole.len() as f64 * share) as usize]).unwrap_err();
        prop_assert!(error.starts_with("hars/a.har is cut short") && error.contains(" at line "), "{}", error);
    }
}

#[test]
fn a_body_is_found_however_a_tool_keeps_it() {
    let mut zipper = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zipper.write_all(b"zipped").unwrap();
    let zipped = BASE64_STANDARD.encode(zipper.finish().unwrap());
    for (content, body) in [
        (json!({ "text": "plain" }), "plain"),
        (json!({ "text": "YmFz\r\nZTY0Lg", "encoding": "base64" }), "base64."),
        (json!({ "text": zipped, "encoding": "base64" }), "zipped"),
        (json!({ "_file": "body.dat" }), "attached"),
        (json!(null), ""),
    ] {
        let headers = json!([{ "name": "Content-Encoding", "value": "gzip" }]);
        let entry = entry_with(json!({ "status": 200, "headers": headers, "content": content }));
        assert_eq!(entry.reply().unwrap().body, body.as_bytes());
    }
}

#[test]
fn a_tools_own_habits_are_undone() {
    let headers = json!([{ "name": ":status", "value": 304 }, { "name": "Set-Cookie", "value": "a=1\nb=2" }]);
    let content = json!({ "mimeType": "text/html; charset=latin1", "text": "Grüße" });
    let entry = entry_with(json!({ "status": 304, "headers": headers, "content": content, "redirectURL": null }));
    let reply = entry.reply().unwrap();
    let values: Vec<_> = reply.headers.iter().map(|(_, value)| value.as_str()).collect();
    assert_eq!((reply.status, values), (200, vec!["a=1", "b=2", "text/html; charset=utf-8"]));

    let moved = entry_with(json!({ "status": 302, "redirectURL": "/b" }));
    assert_eq!(header(&moved.reply().unwrap().headers, "location"), Some("/b"));
    assert!(entry_with(json!({ "status": 200, "content": { "size": 9 } })).lacks_reply_body);
    assert_eq!(entry_with(json!({ "status": 0 })).outcome, Outcome::Unanswered);
    assert!(load(har(json!({ "url": "data:,x" }), json!({ "status": 200 }))).unwrap().entries().is_empty());
}

#[test]
fn a_request_whose_body_is_listed_or_left_out_is_still_matched() {
    let player = |request| {
        player_of(
            load(har(request, json!({ "status": 200, "content": { "text": "yes" } }))).unwrap().entries().to_vec(),
            None,
        )
    };
    let mut listed = player(json!({ "method": "post", "postData": { "params": [{ "name": "n", "value": "1 2" }] } }));
    assert_eq!(["n=1+2", "n=3"].map(|body| ask(&mut listed, &format!("POST /a {body}")).is_ok()), [true, false]);
    assert!(ask(&mut player(json!({ "method": "POST", "bodySize": 3 })), "POST /a n=3").is_ok());
    assert!(ask(&mut player(json!({ "method": "POST", "bodySize": 0 })), "POST /a n=3").is_err());
}

#[test]
fn any_byte_order_mark_gives_the_same_recording() {
    let text = format!("\u{feff}{}", har(json!({}), json!({ "status": 200, "content": { "text": "Grüße" } })));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(load(bytes).unwrap().entries()[0].reply().unwrap().body, "Grüße".as_bytes());
    }
}

#[test]
fn what_is_no_har_is_refused_with_the_cause() {
    let with_content = |content| har(json!({}), json!({ "status": 200, "content": content }));
    for (text, words) in [
        ("[]".to_owned(), "expected an object with a `log` at line 1"),
        (r#"{"openapi":"3.0.0"}"#.to_owned(), "missing field `log`"),
        (r#"{"log":{}}"#.to_owned(), "missing field `entries`"),
        (r#"{"log":{"entries":[{}]}}"#.to_owned(), "missing field `request` at line 1 column 21"),
        (r#"{"log":{"entries":[],"_truetap":{"format":2}}}"#.to_owned(), "has format 2"),
        ("PK\x03\x04".to_owned(), "is a zip archive"),
        (with_content(json!({ "text": "?", "encoding": "base64" })), "in entry 1, a body is not Base64"),
        (with_content(json!({ "_file": "gone.dat" })), "in entry 1, can't read \"hars/gone.dat\""),
        (with_content(json!({ "_file": "../../secret" })), "leaves the project"),
    ] {
        let error = load(text).unwrap_err();
        assert!(error.starts_with("hars/a.har") && error.contains(words), "{error}");
    }
}
