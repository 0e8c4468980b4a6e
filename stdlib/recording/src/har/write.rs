//! Writing a recording as a HAR file that other tools read.

use std::io::{self, Write};

use base64::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use truetap_driver::{Headers, Message, Reply, Request, Speaker, header};
use url::Url;

use super::{BINARY_FRAME, CANCELLED, CLOSE_FRAME, TEXT_FRAME};
use crate::{Entry, Making, Outcome, Recording, Said};

const HTTP_VERSION: &str = "HTTP/1.1";

#[derive(Serialize)]
struct Har<'a> {
    log: Log<'a>,
}

#[derive(Serialize)]
struct Log<'a> {
    version: &'static str,
    creator: Value,
    #[serde(rename = "_truetap", skip_serializing_if = "Option::is_none")]
    making: Option<&'a Making>,
    #[serde(serialize_with = "one_by_one")]
    entries: &'a Recording,
}

fn one_by_one<S: Serializer>(recording: &&Recording, json: S) -> Result<S::Ok, S::Error> {
    let steps = recording.making.as_ref().map_or(&[][..], |making| &making.steps);
    json.collect_seq(recording.entries().iter().map(|entry| entry_json(entry, steps)))
}

impl Recording {
    pub fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        let creator = json!({ "name": "Truetap", "version": env!("CARGO_PKG_VERSION") });
        let log = Log { version: "1.2", creator, making: self.making.as_ref(), entries: self };
        serde_json::to_writer_pretty(&mut *file, &Har { log })?;
        writeln!(file)
    }
}

fn entry_json(entry: &Entry, steps: &[String]) -> Value {
    let took_ms = entry.ended_ms - entry.started_ms;
    let started = jiff::Timestamp::from_millisecond(entry.started_ms).unwrap_or_default();
    let title = entry.step.checked_sub(1).and_then(|index| steps.get(index));
    let mut json = json!({
        "startedDateTime": format!("{started:.3}"),
        "time": took_ms,
        "request": request_json(&entry.request),
        "response": response_json(entry.reply().unwrap_or(&Reply::default())),
        "cache": {},
        "timings": { "send": 0, "wait": took_ms, "receive": 0 },
        "_resourceType": entry.request.resource,
        "_step": { "number": entry.step, "title": title, "endedIn": entry.ended_in },
    });
    match &entry.outcome {
        Outcome::Replied(_) => {}
        Outcome::Failed(error) => json["response"]["_error"] = error.as_str().into(),
        Outcome::Unanswered => json["response"]["_error"] = CANCELLED.into(),
    }
    if let Some(messages) = &entry.messages {
        let key = if entry.request.is_socket() { "_webSocketMessages" } else { "_streamMessages" };
        json[key] = messages.iter().filter_map(message_json).collect();
    }
    json
}

fn pairs<N: Serialize, V: Serialize>(pairs: impl IntoIterator<Item = (N, V)>) -> Vec<Value> {
    pairs.into_iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
}

fn headers_json(headers: &Headers) -> Vec<Value> {
    pairs(headers.iter().map(|(name, value)| (name, value)))
}

fn body_json(headers: &Headers, body: &[u8], encoding_key: &str) -> Value {
    let mut json = json!({ "mimeType": header(headers, "content-type").unwrap_or_default() });
    match str::from_utf8(body) {
        Ok(text) if !text.contains('\0') => json["text"] = text.into(),
        _ => (json["text"], json[encoding_key]) = (BASE64_STANDARD.encode(body).into(), "base64".into()),
    }
    json
}

fn request_json(request: &Request) -> Value {
    let url = Url::parse(&request.url).ok();
    let mut json = json!({
        "method": if request.is_socket() { "GET" } else { &request.method },
        "url": request.url,
        "httpVersion": HTTP_VERSION,
        "cookies": [],
        "headers": headers_json(&request.headers),
        "queryString": pairs(url.iter().flat_map(Url::query_pairs)),
        "headersSize": -1,
        "bodySize": request.body.len(),
    });
    if !request.body.is_empty() {
        json["postData"] = body_json(&request.headers, &request.body, "_encoding");
    }
    json
}

fn response_json(reply: &Reply) -> Value {
    let mut content = body_json(&reply.headers, &reply.body, "encoding");
    content["size"] = reply.body.len().into();
    let phrase = http::StatusCode::from_u16(reply.status).ok().and_then(|status| status.canonical_reason());
    json!({
        "status": reply.status,
        "statusText": phrase.unwrap_or_default(),
        "httpVersion": HTTP_VERSION,
        "cookies": [],
        "headers": headers_json(&reply.headers),
        "content": content,
        "redirectURL": header(&reply.headers, "location").filter(|_| (300..400).contains(&reply.status)).unwrap_or_default(),
        "headersSize": -1,
        "bodySize": -1,
    })
}

fn message_json(said: &Said) -> Option<Value> {
    let (opcode, data) = match &said.message {
        Message::Text(text) => (TEXT_FRAME, text.clone()),
        Message::Binary(bytes) => (BINARY_FRAME, BASE64_STANDARD.encode(bytes)),
        Message::Close(_) => (CLOSE_FRAME, String::new()),
        Message::Open(_) => return None,
    };
    let direction = if said.speaker == Speaker::App { "send" } else { "receive" };
    let time = said.at_ms as f64 / 1000.0;
    Some(json!({ "type": direction, "time": time, "opcode": opcode, "data": data, "_step": said.step }))
}
