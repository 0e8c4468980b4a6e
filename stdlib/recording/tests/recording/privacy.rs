//! Placeholders.

use base64::prelude::*;
use proptest::prelude::*;
use truetap_driver::{Fetched, Message, Reply, Request, Size, Speaker};
use truetap_recording::{Known, Making, Recording, Start, Tape};

use super::{ask_knowing, player_of, reply, request, seeded};

fn tape(exchanges: Vec<(Request, Reply)>) -> Tape {
    let mut tape = Tape::new(Making::default(), Start::new(Size { width: 1, height: 1 }, 0));
    for (request, reply) in exchanges {
        let entry = tape.begin(request);
        tape.end(entry, Some(Fetched::Whole(reply)));
    }
    tape
}

fn finished(tape: Tape, known: &Known) -> (Recording, String) {
    let ((recording, start), mut text) = (tape.finish(known), Vec::new());
    recording.write(&mut text).unwrap();
    (recording, String::from_utf8(text).unwrap() + &serde_json::to_string(&start).unwrap())
}

fn with_header(line: &str, name: &str, value: &str) -> Request {
    Request { headers: vec![(name.to_owned(), value.to_owned())], ..request(line) }
}

fn secret(value: &str) -> Known {
    Known { secrets: [("KEY".to_owned(), value.to_owned())].into(), ..Known::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_secret_leaves_no_trace_and_todays_takes_its_place(recorded in "QZ7[!-~é ]{5,12}Jx", today in "[a-z]{6}[1&\"]") {
        let lines = |value: &str| {
            let form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
            [format!("GET /a?k={form}"), format!("POST /b k={form}"), format!("POST /c {}", serde_json::json!({ "k": value }))]
        };
        let echo = |value: &str| serde_json::json!({ "echo": format!("is {value}") }).to_string();
        let mut exchanges: Vec<_> = lines(&recorded).map(|line| (request(&line), reply("", &[]))).into();
        exchanges.push((request("GET /d"), reply(&BASE64_STANDARD.encode(format!("a:{recorded}")), &[("x-echo", &recorded)])));
        exchanges.push((request("GET /e"), reply(&echo(&recorded), &[])));
        let (recording, text) = finished(tape(exchanges), &secret(&recorded));
        prop_assert!(!text.contains("QZ7") && !text.contains("pRWj"), "{}", text);

        let mut player = player_of(recording.entries().to_vec(), None);
        for (right, wrong) in lines(&today).iter().zip(lines("other")) {
            prop_assert!(ask_knowing(&mut player, right, &secret(&today)).is_ok());
            prop_assert!(ask_knowing(&mut player, &wrong, &secret(&today)).is_err());
        }
        prop_assert_eq!(ask_knowing(&mut player, "GET /e", &secret(&today)).unwrap(), echo(&today));
    }
}

#[test]
fn a_value_that_is_later_sent_as_a_credential_goes_from_everywhere() {
    let jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhZGEifQ.SIGNATURE0123456789abc";
    let issued = format!(r#"{{"a":"BEARER-123","b":"COOKIE-456789","c":"{jwt}","refresh_token":"REFRESH-789"}}"#);
    let mut tape = tape(vec![
        (request("POST /login user=ada&password=hunter"), reply(&issued, &[("Set-Cookie", "sid=xyz; HttpOnly")])),
        (with_header("GET /a?t=BEARER-123", "Authorization", "Bearer BEARER-123"), reply("", &[])),
        (
            with_header("GET /b", "Cookie", "visitor=COOKIE-456789; lang=de; sid=xyz"),
            reply("", &[("Set-Cookie", "lang=fr")]),
        ),
        (with_header("GET /c", "X-Auth-Token", jwt), reply("", &[])),
    ]);
    let socket = tape.begin(Request::socket("ws://shop.test/live".to_owned()));
    tape.hear(socket, Speaker::App, Message::Text("hello BEARER-123".to_owned()));
    tape.start.belongings.local_storage.insert("user".to_owned(), issued);
    let (_, text) = finished(tape, &Known::default());
    for gone in ["BEARER", "COOKIE-", "SIGNATURE", "REFRESH", "xyz", "hunter"] {
        assert!(!text.contains(gone), "{gone} is in {text}");
    }
    for kept in
        ["lang=fr", "user=ada", "eyJzdWIiOiJhZGEifQ.__authorization_x_auth_token__", "sid=__cookie_sid__; HttpOnly"]
    {
        assert!(text.contains(kept), "{kept} is not in {text}");
    }
}

#[test]
fn a_password_that_is_a_common_word_goes_only_where_it_is_a_whole_value() {
    let exchanges = vec![(request("POST /admin/login word=admin"), reply(r#"{"admin":"admin","at":"/admin/"}"#, &[]))];
    let (recording, _) = finished(tape(exchanges), &Known { passwords: vec!["admin".to_owned()], ..Known::default() });
    let entry = &recording.entries()[0];
    assert_eq!(
        (entry.request.url.as_str(), &entry.request.body[..]),
        ("http://shop.test/admin/login", &b"word=__password_1__"[..])
    );
    assert_eq!(entry.reply().unwrap().body, br#"{"admin":"__password_1__","at":"/admin/"}"#);
}

#[test]
fn a_secret_is_found_across_the_pieces_of_a_stream() {
    let mut tape = tape(Vec::new());
    let entry = tape.begin(request("GET /events"));
    tape.end(entry, Some(Fetched::Flowing(reply("", &[]))));
    "data: QZ7-größe\n\n".bytes().for_each(|byte| tape.hear(entry, Speaker::Server, Message::Binary(vec![byte])));
    let (recording, _) = finished(tape, &secret("QZ7-größe"));
    let pieces: Vec<_> = recording.entries()[0].messages.iter().flatten().map(|said| said.message.bytes()).collect();
    assert_eq!(pieces.concat(), b"data: __secret_KEY__\n\n");
}

#[test]
fn a_password_goes_from_every_kind_of_body() {
    let mut zipper = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut zipper, b"word=swordfish").unwrap();
    let bodies = [
        r#"{"query":"{ in(word: \"swordfish\") }"}"#,
        "<a>swordfish</a>",
        "CONNECT\nword:swordfish\n",
        r#"["Gr\u00fc\u00dfe-1"]"#,
    ];
    let bodies = bodies
        .map(Vec::from)
        .into_iter()
        .chain([zipper.finish().unwrap(), BASE64_STANDARD.encode("a:swordfish").into()]);
    let known = Known { passwords: vec!["swordfish".to_owned(), "Grüße-1".to_owned()], ..Known::default() };
    for body in bodies {
        let (recording, _) = finished(tape(vec![(Request { body, ..request("POST /a") }, reply("", &[]))]), &known);
        let kept = String::from_utf8_lossy(&recording.entries()[0].request.body).into_owned();
        assert!(kept.contains("__password_") && !kept.contains("fish"), "{kept}");
    }
}

#[test]
fn tokens_that_are_never_sent_go_and_settings_stay() {
    let cookies = [
        "tz=America/New_York",
        "sidebar=collapsed",
        "last=SKU-100234",
        "sb-auth=%7B%22access_token%22%3A%22LEAK-0001%22%7D",
    ];
    let headers = [&cookies.map(|it| ("Set-Cookie", it))[..], &[("Location", "/in#id_token=LEAK-0002&x=1")]].concat();
    let body = r#"{"api_key":"LEAK-0003","sessionId":"LEAK-0004","html":"<p>eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.LEAK-0005-0123456789"}"#;
    let mut tape = tape(vec![(request("GET /a?access_token=LEAK-0006"), reply(body, &headers))]);
    tape.start.belongings.local_storage.insert("user".to_owned(), r#"{"refreshToken":"LEAK-0007"}"#.to_owned());
    let (_, text) = finished(tape, &Known { shown: ["You saw SKU-100234".to_owned()].into(), ..Known::default() });
    assert!(!text.contains("LEAK") && cookies[..3].iter().all(|cookie| text.contains(cookie)), "{text}");
}
