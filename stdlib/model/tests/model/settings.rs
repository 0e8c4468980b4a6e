use serde_json::json;
use truetap_model::{Endpoint, ErrorKind, Family, Model};

use crate::scripted::{Line, Scripted, ask, assert_fails};

const KEY: &str = "sk-made/up-0123456789";

#[tokio::test]
async fn the_url_may_be_written_in_several_ways() {
    let server = Scripted::start([Line::says("{}")]).await;
    for (written, family, target) in [
        ("/v1", Family::Generic, "/v1/chat/completions"),
        ("/v1/", Family::Generic, "/v1/chat/completions"),
        ("/a/v1/chat/completions/?api-version=1", Family::Generic, "/a/v1/chat/completions?api-version=1"),
        ("/v1/chat/completions", Family::ComputerUse, "/v1/responses"),
    ] {
        ask(Endpoint { url: server.url.join(written).unwrap(), family, ..server.endpoint() }).await;
        assert_eq!(server.requests().pop().unwrap().target, target);
    }
}

#[tokio::test]
async fn bad_settings_are_refused_at_once() {
    let endpoint = Scripted::start([Line::says("{}")]).await.endpoint();
    for (endpoint, words) in [
        (Endpoint { url: "localhost:8080/v1".parse().unwrap(), ..endpoint.clone() }, "http or https"),
        (Endpoint { name: " ".to_owned(), ..endpoint.clone() }, "name is empty"),
        (Endpoint { key: Some("two\nlines".to_owned()), ..endpoint }, "its key"),
    ] {
        assert_fails(&Model::new(endpoint), ErrorKind::Setup, words);
    }
}

#[tokio::test]
async fn an_empty_key_is_none() {
    let server = Scripted::start([Line::status(401, "")]).await;
    let exchange = ask(Endpoint { key: Some(String::new()), ..server.endpoint() }).await;
    assert_fails(&exchange.answer, ErrorKind::Setup, "none is set");
    assert!(!server.requests()[0].headers.contains_key("authorization"));
}

#[tokio::test]
async fn the_key_is_sent_but_never_shown() {
    let escaped = KEY.replace('/', "\\/");
    for line in [
        Line::status(401, format!("Wrong key {KEY}")),
        Line::status(400, format!(r#"{{"error": {{"message": "Wrong key {escaped}"}}}}"#)),
        Line::status(200, format!("<p>{KEY}")),
        Line::status(200, format!(r#"{{"cut": "{escaped}"#)),
        Line::says(&format!("You sent {KEY}")),
        Line::says(&json!({KEY: [KEY]}).to_string()),
        Line::says(&format!(r#"{{"key": "{escaped}"}}"#)),
    ] {
        let server = Scripted::start([line]).await;
        let endpoint = Endpoint { key: Some(format!("{KEY}\n")), ..server.endpoint() };
        let shown = format!("{:?} {:?}", Model::new(endpoint.clone()), ask(endpoint).await);
        assert!(!shown.contains("0123456789"), "{shown}");
        assert_eq!(server.requests()[0].headers["authorization"], format!("Bearer {KEY}"));
    }
}

#[tokio::test]
async fn a_stand_in_key_does_not_change_the_answer() {
    let server = Scripted::start([Line::says(r#"{"choice": "none"}"#)]).await;
    let exchange = ask(Endpoint { key: Some("none".to_owned()), ..server.endpoint() }).await;
    assert_eq!(exchange.answer.unwrap().json, json!({"choice": "none"}));
}
