use std::time::Duration;

use serde_json::json;
use truetap_model::ErrorKind::{NoAnswer, Outage, Setup};
use truetap_model::{Budget, Endpoint, Family, Limits};

use crate::scripted::{Line, Scripted, ask, assert_fails, question};

fn busy(status: u16) -> Line {
    Line::status(status, json!({"error": {"message": "Later."}})).with("retry-after-ms", "1")
}

#[tokio::test]
async fn what_cannot_pass_is_not_tried_again() {
    let no_quota = json!({"error": {"code": "insufficient_quota"}});
    for (line, kind, words) in [
        (Line::status(401, ""), Setup, "the model's endpoint refused the key (401)"),
        (Line::status(404, "<html>"), Setup, "no model \"scripted\""),
        (Line::status(400, json!([{"error": {"message": "No pictures."}}])), Setup, "(400): No pictures."),
        (Line::status(307, "").with("location", "/v2/chat/completions"), Setup, "redirects"),
        (Line::status(200, "<html>Welcome</html>"), Setup, "OpenAI-compatible"),
        (Line::status(200, json!({"hello": 1})), Setup, "OpenAI-compatible"),
        (Line::status(200, json!({"error": {"code": 401}})), Setup, "refused the key"),
        (Line::status(429, no_quota), Outage, "no quota"),
        (Line::status(429, "").with("retry-after", "121"), Outage, "(429)"),
        (Line::status(429, "").with("retry-after-ms", "1e300"), Outage, "(429)"),
        (Line::status(429, "").with("retry-after", "Fri, 01 Jan 2500 00:00:00 GMT"), Outage, "(429)"),
        (Line::status(200, r#"{"choices": ["#), NoAnswer, "truncated"),
        (Line::status(200, json!({"choices": []})), NoAnswer, "empty"),
        (Line::EndlessBody, NoAnswer, "endless"),
    ] {
        let server = Scripted::start([line]).await;
        let exchange = ask(Endpoint { key: Some("sk-wrong".to_owned()), ..server.endpoint() }).await;
        assert_fails(&exchange.answer, kind, words);
        assert!(exchange.was_sent && exchange.reply.len() < 70_000);
        assert_eq!(server.requests().len(), 1, "{words}");
    }
}

#[tokio::test]
async fn a_busy_endpoint_is_tried_again_within_one_call() {
    let limited = || Line::status(429, "");
    for line in [
        limited(),
        limited().with("retry-after", "0.01"),
        limited().with("retry-after", "Thu, 01 Jan 2015 00:00:00 GMT"),
        limited().with("retry-after-ms", "1").with("retry-after", "3600"),
        busy(408),
        busy(409),
        busy(500),
        busy(529),
        busy(200),
    ] {
        let server = Scripted::start([line, Line::says("{}")]).await;
        let one_call = Budget::new(Limits { calls: 1, tokens: 1000 }, "case");
        server.model(Family::Generic).ask(&question(), &one_call).await.answer.unwrap();
        let requests = server.requests();
        assert!(requests.len() == 2 && requests[0].text == requests[1].text);
    }
}

#[tokio::test]
async fn retries_run_out() {
    for (status, words) in [(429, "limiting requests (429): Later."), (503, "failed (503): Later.")] {
        let server = Scripted::start([busy(status)]).await;
        let exchange = ask(server.endpoint()).await;
        assert_fails(&exchange.answer, Outage, words);
        assert!(exchange.reply.contains("Later."));
        assert_eq!((server.requests().len(), exchange.input_tokens, exchange.output_tokens), (3, 0, 0));
    }
}

#[tokio::test]
async fn a_stalled_reply_times_out() {
    for line in [Line::Silence, Line::StalledBody] {
        let server = Scripted::start([line]).await;
        let exchange = ask(Endpoint { timeout: Duration::from_millis(200), retries: 0, ..server.endpoint() }).await;
        assert_fails(&exchange.answer, Outage, "didn't reply within 200ms");
    }
}

#[tokio::test]
async fn a_closed_port_is_an_outage() {
    // Bound but not listening, so nothing else can take the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}/v1?key=in-the-query", socket.local_addr().unwrap()).parse().unwrap();
    let exchange = ask(Endpoint { retries: 0, ..Endpoint::new(url, "any") }).await;
    assert_fails(&exchange.answer, Outage, "can't be reached");
    assert!(!format!("{exchange:?}").contains("in-the-query"));
}
