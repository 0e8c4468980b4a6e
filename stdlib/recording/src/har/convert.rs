//! From an entry as any tool writes it to one that can be replayed.

use std::cell::Cell;
use std::io::Read;

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::*;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use truetap_driver::{Headers, Message, Reply, Request, Speaker, header};
use truetap_types::Root;
use url::{Url, form_urlencoded};

use super::{BINARY_FRAME, CANCELLED, CLOSE_FRAME, MAX_RECORDING_BYTES, TEXT_FRAME};
use crate::matching::is_own_header;
use crate::{Entry, Outcome, Said};

/// Besides the app's own, the only headers of a request that bear on its answer.
const KEPT_REQUEST_HEADERS: [&str; 3] = ["accept", "content-type", "range"];
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The file that entries come from.
pub(super) struct Source<'a> {
    root: &'a Root,
    folder: String,
    /// How much more its attachments and compressed bodies may come to.
    room: Cell<u64>,
}

impl Source<'_> {
    pub fn new<'a>(root: &'a Root, name: &str) -> Source<'a> {
        let folder = name.rfind(['/', '\\']).map_or("", |end| &name[..=end]).to_owned();
        Source { root, folder, room: Cell::new(MAX_RECORDING_BYTES) }
    }

    fn admit(&self, body: Vec<u8>) -> Result<Vec<u8>, String> {
        let too_much = || format!("the bodies pass the limit of {} MB", MAX_RECORDING_BYTES >> 20);
        self.room.set(self.room.get().checked_sub(body.len() as u64).ok_or_else(too_much)?);
        Ok(body)
    }

    fn attachment(&self, name: &str) -> Result<Vec<u8>, String> {
        let path = format!("{}{name}", self.folder);
        self.admit(self.root.read(&path, MAX_RECORDING_BYTES).map_err(|error| error.to_string())?)
    }

    /// A proxy may keep a body as it travelled.
    fn inflated(&self, body: Vec<u8>) -> Result<Vec<u8>, String> {
        let mut plain = Vec::new();
        match flate2::read::GzDecoder::new(&body[..]).take(self.room.get() + 1).read_to_end(&mut plain) {
            Ok(_) => self.admit(plain),
            Err(_) => Ok(body),
        }
    }
}

/// Tools write null for what they lack.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(json: D) -> Result<T, D::Error> {
    Option::deserialize(json).map(Option::unwrap_or_default)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct HarEntry {
    started_date_time: Option<String>,
    time: Option<f64>,
    request: HarRequest,
    #[serde(default, deserialize_with = "or_default")]
    response: HarResponse,
    #[serde(rename = "_resourceType")]
    resource_type: Option<String>,
    #[serde(rename = "_step")]
    step: Option<HarStep>,
    #[serde(rename = "_webSocketMessages", alias = "_streamMessages")]
    messages: Option<Vec<HarMessage>>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct HarStep {
    number: usize,
    ended_in: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HarRequest {
    method: String,
    url: String,
    #[serde(default, deserialize_with = "or_default")]
    headers: Vec<Pair>,
    post_data: Option<Content>,
    body_size: Option<f64>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct HarResponse {
    status: Option<i64>,
    #[serde(deserialize_with = "or_default")]
    headers: Vec<Pair>,
    #[serde(deserialize_with = "or_default")]
    content: Content,
    #[serde(rename = "redirectURL")]
    redirect_url: Option<String>,
    #[serde(rename = "_error", alias = "_failureText")]
    error: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Pair {
    name: String,
    value: Value,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Content {
    mime_type: Option<String>,
    text: Option<String>,
    #[serde(alias = "_encoding")]
    encoding: Option<String>,
    size: Option<f64>,
    params: Option<Vec<Pair>>,
    #[serde(rename = "_file")]
    file: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct HarMessage {
    #[serde(rename = "type")]
    direction: String,
    /// In seconds since 1970.
    time: f64,
    opcode: i8,
    data: String,
    #[serde(rename = "_step")]
    step: usize,
}

impl Pair {
    fn into_texts(self) -> (String, String) {
        match self.value {
            Value::String(text) => (self.name, text),
            Value::Null => (self.name, String::new()),
            other => (self.name, other.to_string()),
        }
    }
}

/// Some tools join a header's values with line breaks, and list HTTP/2's own fields among the headers.
fn headers_of(pairs: Vec<Pair>, is_kept: impl Fn(&str) -> bool) -> Headers {
    let mut headers = Headers::new();
    for (name, values) in pairs.into_iter().map(Pair::into_texts) {
        if http::HeaderName::try_from(&name).is_ok_and(|name| is_kept(name.as_str())) {
            headers.extend(values.split('\n').map(|value| (name.clone(), value.trim().to_owned())));
        }
    }
    headers.shrink_to_fit();
    headers
}

impl Content {
    fn is_base64(&self) -> bool {
        self.encoding.as_ref().is_some_and(|encoding| encoding.eq_ignore_ascii_case("base64"))
    }

    fn take_bytes(&mut self, source: &Source) -> Result<Vec<u8>, String> {
        let text = self.text.take().unwrap_or_default();
        match &self.file {
            Some(file) if text.is_empty() => source.attachment(file),
            _ if self.is_base64() => from_base64(text),
            _ => Ok(text.into_bytes()),
        }
    }

    fn name_type_in(&self, headers: &mut Headers) {
        let kind = self.mime_type.as_ref().filter(|kind| kind.contains('/'));
        if let (None, Some(kind)) = (header(headers, "content-type"), kind) {
            headers.push(("content-type".to_owned(), kind.clone()));
        }
    }
}

fn from_base64(text: String) -> Result<Vec<u8>, String> {
    let mut bytes = text.into_bytes();
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    BASE64.decode(bytes).map_err(|error| format!("a body is not Base64 ({error})"))
}

impl HarEntry {
    /// `None` for what never reaches a network, such as a `data:` URL.
    pub fn into_entry(self, source: &Source, earlier_ms: i64) -> Result<Option<Entry>, String> {
        let url =
            Url::parse(&self.request.url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"));
        let Some(mut url) = url else { return Ok(None) };
        url.set_fragment(None);
        let started = self.started_date_time.and_then(|time| time.parse::<jiff::Timestamp>().ok());
        let started_ms = started.map_or(earlier_ms, |time| time.as_millisecond());
        let is_ours = self.step.is_some();
        let HarStep { number: step, ended_in } = self.step.unwrap_or_default();
        let messages = self.messages.map(|all| all.into_iter().filter_map(HarMessage::into_said).collect());
        let mut entry = Entry {
            started_ms,
            ended_ms: started_ms.saturating_add(self.time.unwrap_or(0.0).max(0.0) as i64),
            step,
            ended_in,
            messages: messages.transpose()?,
            ..Entry::default()
        };
        let resource = self.resource_type.unwrap_or_default();
        if self.response.status == Some(101) || resource == "websocket" || url.scheme().starts_with("ws") {
            entry.request =
                Request::socket(url.as_str().replacen("http", "ws", usize::from(url.scheme().starts_with('h'))));
            entry.messages.get_or_insert_default();
        } else {
            entry.request = Request { url: url.into(), resource, ..Request::default() };
            self.request.fill(&mut entry, source)?;
        }
        self.response.fill(&mut entry, source, is_ours)?;
        Ok(Some(entry))
    }
}

impl HarRequest {
    fn fill(self, entry: &mut Entry, source: &Source) -> Result<(), String> {
        let (request, mut posted) = (&mut entry.request, self.post_data.unwrap_or_default());
        request.method = self.method.to_ascii_uppercase();
        request.headers = headers_of(self.headers, |name| KEPT_REQUEST_HEADERS.contains(&name) || is_own_header(name));
        posted.name_type_in(&mut request.headers);
        request.body = posted.take_bytes(source)?;
        if let Some(params) = posted.params.filter(|params| request.body.is_empty() && !params.is_empty()) {
            let pairs = params.into_iter().map(Pair::into_texts);
            request.body = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish().into();
            request.headers.insert(0, ("content-type".to_owned(), "application/x-www-form-urlencoded".to_owned()));
        }
        let had_body = self.body_size > Some(0.0) || header(&request.headers, "content-type").is_some();
        entry.lacks_request_body =
            request.body.is_empty() && had_body && self.body_size != Some(0.0) && !request.is_safe();
        Ok(())
    }
}

impl HarResponse {
    fn fill(mut self, entry: &mut Entry, source: &Source, is_ours: bool) -> Result<(), String> {
        let lowest = if entry.request.is_socket() { 101 } else { 200 };
        let Some(mut status) = self.status.filter(|status| (lowest..600).contains(status)).map(|it| it as u16) else {
            let error = self.error.filter(|error| !error.contains(CANCELLED));
            entry.outcome = error.map_or(Outcome::Unanswered, Outcome::Failed);
            return Ok(());
        };
        let mut headers = headers_of(self.headers, |_| true);
        let is_decoded_text = !is_ours && !self.content.is_base64() && self.content.file.is_none();
        let mut body = self.content.take_bytes(source)?;
        if header(&headers, "content-encoding").is_some_and(|encoding| encoding.contains("gzip")) {
            body = source.inflated(body)?;
        }
        self.content.name_type_in(&mut headers);
        if is_decoded_text && !body.is_ascii() {
            for (_, kind) in headers.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
                *kind = format!("{}; charset=utf-8", kind.split(';').next().unwrap_or_default());
            }
        }
        let redirect = self.redirect_url.filter(|url| !url.is_empty() && header(&headers, "location").is_none());
        headers.extend(redirect.filter(|_| (300..400).contains(&status)).map(|url| ("location".to_owned(), url)));
        // The browser that replays has no cache for a 304 to refer to.
        let was_cached = status == 304 && !is_ours;
        let had_body = was_cached || (status == 200 && self.content.size > Some(0.0));
        entry.lacks_reply_body = had_body && body.is_empty() && entry.request.method != "HEAD";
        if was_cached {
            status = 200;
        }
        entry.outcome = Outcome::Replied(Reply { status, headers, body });
        Ok(())
    }
}

impl HarMessage {
    fn into_said(self) -> Option<Result<Said, String>> {
        let message = match self.opcode {
            TEXT_FRAME => Ok(Message::Text(self.data)),
            BINARY_FRAME => from_base64(self.data).map(Message::Binary),
            CLOSE_FRAME => Ok(Message::NORMAL_CLOSE),
            _ => return None,
        };
        let speaker = if self.direction == "send" { Speaker::App } else { Speaker::Server };
        Some(message.map(|message| Said {
            speaker,
            message,
            at_ms: (self.time * 1000.0).round() as i64,
            step: self.step,
        }))
    }
}
