//! A recorded reply on today's site.

use std::sync::Arc;

use truetap_driver::{Reply, header};
use truetap_recording::{Known, Making, Outcome, Player, Recording, Staging};

use super::{entries, reply, request};

/// Recorded at https://shop.test, and asked for at http://localhost:81.
fn served(recorded: Reply) -> Reply {
    let mut entries = entries(&[("GET https://shop.test/a?next=https%3A%2F%2Fshop.test%2Fb", "")]);
    entries[0].outcome = Outcome::Replied(recorded);
    let making = Making { origin: Some("https://shop.test".to_owned()), ..Making::default() };
    let staging = Staging { origin: Some("http://localhost:81".to_owned()), ..Staging::default() };
    let mut player = Player::new(Arc::new(Recording::new(entries, Some(making))), staging);
    let request = request("GET http://localhost:81/a?next=http%3A%2F%2Flocalhost%3A81%2Fb");
    let answer = player.answer(&request, &Known::default()).unwrap();
    player.reply(&answer, &request, &Known::default()).unwrap()
}

#[test]
fn the_recorded_origin_becomes_todays_and_no_other_does() {
    let others = "https://shop.test.example https://shop.test:8443 https://cdn.shop.test https://shop.tester";
    let body =
        served(reply(&format!(r#"https://shop.test/x wss://shop.test "https:\/\/shop.test". {others}"#), &[])).body;
    let expected = format!(r#"http://localhost:81/x ws://localhost:81 "http:\/\/localhost:81". {others}"#);
    assert_eq!(String::from_utf8(body).unwrap(), expected);
}

#[test]
fn a_cookie_lasts_as_long_as_it_did_on_todays_host() {
    for (recorded, today) in [
        ("a=1; Domain=.shop.test; Secure; SameSite=None; Expires=Tue, 04 Mar 2025 11:00:04 GMT", "a=1; Max-Age=3600"),
        ("a=; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "a=; Max-Age=0"),
        ("a=\"x y\"; HttpOnly; Path=/b", "a=\"x y\"; HttpOnly; Path=/b"),
    ] {
        assert_eq!(header(&served(reply("", &[("Set-Cookie", recorded)])).headers, "set-cookie"), Some(today));
    }
}

#[test]
fn headers_speak_of_the_body_as_it_is_sent_now() {
    let recorded = [("Content-Encoding", "br"), ("Content-Length", "2"), ("Cache-Control", "max-age=999")];
    let headers = served(reply("plain", &recorded)).headers;
    assert_eq!(recorded.map(|(name, _)| header(&headers, name)), [None, Some("5"), Some("no-store")]);
}
