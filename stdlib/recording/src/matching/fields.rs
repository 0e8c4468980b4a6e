//! A request as a sorted list of named values, whatever its encoding.

use std::hash::BuildHasher;

use percent_encoding::percent_decode_str;
use rustc_hash::FxBuildHasher;
use serde_json::Value;
use truetap_driver::{Request, header};
use url::form_urlencoded;

use super::shapes::is_noise;

pub(super) const PATH: char = '/';
const QUERY: &str = "?";
const BODY: &str = "$";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Field {
    /// `/2` for a part of the path, `?page` in the query, and `$.items[0].count` in the body.
    pub name: String,
    pub value: String,
    /// It is no number, flag or null of JSON.
    pub is_text: bool,
}

impl Field {
    /// The last name in its path, or none.
    pub fn key(&self) -> &str {
        let is_index = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        self.name.rsplit(['.', '?', '$', '[', ']', PATH]).find(|part| !is_index(part)).unwrap_or_default()
    }

    pub fn is_in_body(&self) -> bool {
        self.name.starts_with(BODY)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Fields {
    pub method: String,
    pub origin: String,
    pub telling: Vec<Field>,
    /// Cache busters, nonces and the like.
    pub noise: Vec<Field>,
}

impl Fields {
    pub fn of(request: &Request) -> Fields {
        let (address, query) = request.url.split_once('?').unwrap_or((&request.url, ""));
        let (origin, path) = address.split_at(address.match_indices('/').nth(2).map_or(address.len(), |(at, _)| at));
        let mut found = Found::default();
        for (place, part) in path.split('/').enumerate().skip(1) {
            found.push(format!("{PATH}{place}"), percent_decode_str(part).decode_utf8_lossy().into_owned(), true);
        }
        found.pairs(QUERY, query.as_bytes());
        if let Some(range) = header(&request.headers, "range").filter(|range| *range != "bytes=0-") {
            found.push("Range".to_owned(), range.to_owned(), true);
        }
        found.body(header(&request.headers, "content-type").unwrap_or_default(), &request.body);
        Fields { method: request.method.clone(), origin: origin.to_owned(), ..found.sorted() }
    }

    pub fn of_message(message: &[u8]) -> Fields {
        let mut found = Found::default();
        // Socket.IO and SignalR wrap their JSON.
        let digits = message.iter().take_while(|byte| byte.is_ascii_digit()).count();
        match nested(message[digits..].strip_suffix(b"\x1e").unwrap_or(&message[digits..])) {
            Some(json) => found.json(format!("{BODY}{}", String::from_utf8_lossy(&message[..digits])), json),
            None => found.whole(BODY.to_owned(), message),
        }
        found.sorted()
    }

    pub fn all(&self) -> impl Iterator<Item = &Field> {
        self.telling.iter().chain(&self.noise)
    }

    pub fn without_body(&self) -> Fields {
        let in_address = |fields: &[Field]| fields.iter().filter(|field| !field.is_in_body()).cloned().collect();
        let (method, origin) = (self.method.clone(), self.origin.clone());
        Fields { method, origin, telling: in_address(&self.telling), noise: in_address(&self.noise) }
    }
}

#[derive(Default)]
struct Found(Vec<Field>);

fn nested(text: &[u8]) -> Option<Value> {
    matches!(text.trim_ascii_start().first(), Some(b'{' | b'[')).then(|| serde_json::from_slice(text).ok())?
}

impl Found {
    fn push(&mut self, name: String, value: String, is_text: bool) {
        self.0.push(Field { name, value, is_text });
    }

    fn body(&mut self, content_type: &str, body: &[u8]) {
        if let Some(json) = nested(body) {
            self.json(BODY.to_owned(), json);
        } else if body.starts_with(b"--") && content_type.to_ascii_lowercase().starts_with("multipart/") {
            self.parts(body);
        } else if content_type.contains("x-www-form-urlencoded") {
            self.pairs("$.", body);
        } else if !body.is_empty() {
            self.whole(BODY.to_owned(), body);
        }
    }

    fn whole(&mut self, name: String, bytes: &[u8]) {
        let summary = |_| format!("{} bytes, #{:016x}", bytes.len(), FxBuildHasher.hash_one(bytes));
        self.push(name, String::from_utf8(bytes.to_vec()).unwrap_or_else(summary), true);
    }

    fn pairs(&mut self, prefix: &str, text: &[u8]) {
        for pair in text.split(|byte| *byte == b'&') {
            for (name, value) in form_urlencoded::parse(pair) {
                match pair.contains(&b'=') {
                    true => self.text(format!("{prefix}{name}"), value.into_owned()),
                    false => self.text(prefix.to_owned(), name.into_owned()),
                }
            }
        }
    }

    /// The boundary is the body's first line. A file counts by its name and, if the recording has it, its content.
    fn parts(&mut self, body: &[u8]) {
        let boundary = &body[..memchr::memchr2(b'\r', b'\n', body).unwrap_or(body.len())];
        let starts: Vec<_> = memchr::memmem::find_iter(body, boundary).collect();
        for part in starts.windows(2).map(|ends| &body[ends[0] + boundary.len()..ends[1]]) {
            let head_end = memchr::memmem::find(part, b"\r\n\r\n").unwrap_or(part.len());
            let (head, content) = (String::from_utf8_lossy(&part[..head_end]), part.get(head_end + 4..).unwrap_or(&[]));
            let content = content.strip_suffix(b"\r\n").unwrap_or(content);
            let parameter = |key| head.split_once(key).and_then(|(_, rest)| rest.split(['\r', ';']).next());
            let name = format!("$.{}", parameter(" name=").unwrap_or_default().trim_matches('"'));
            match parameter(" filename=") {
                Some(file) => {
                    self.push(format!("{name}.filename"), file.trim_matches('"').to_owned(), true);
                    self.whole(format!("{name}{FILE_CONTENT}"), content);
                }
                None => self.text(name, String::from_utf8_lossy(content).into_owned()),
            }
        }
    }

    fn text(&mut self, name: String, text: String) {
        match nested(text.as_bytes()) {
            Some(json) => self.json(name, json),
            None if name.ends_with("query") && text.contains('{') => self.push(name, graphql_tokens(&text), true),
            None => self.push(name, text, true),
        }
    }

    fn json(&mut self, name: String, json: Value) {
        match json {
            Value::Object(members) if !members.is_empty() => {
                members.into_iter().for_each(|(key, value)| self.json(format!("{name}.{key}"), value));
            }
            Value::Array(items) if !items.is_empty() => {
                items.into_iter().enumerate().for_each(|(place, item)| self.json(format!("{name}[{place}]"), item));
            }
            Value::String(text) => self.text(name, text),
            // 2.0 is 2.
            Value::Number(number) if number.is_f64() => {
                self.push(name, number.as_f64().unwrap_or(0.0).to_string(), false)
            }
            other => self.push(name, other.to_string(), false),
        }
    }

    /// Fields of one name keep their order.
    fn sorted(self) -> Fields {
        let is_engine_io = self.0.iter().any(|field| field.name == "?EIO");
        let (noise, mut telling): (Vec<_>, Vec<_>) =
            self.0.into_iter().partition(|it| is_noise(it) || (is_engine_io && it.name == "?t"));
        telling.sort_by(|one, other| one.name.cmp(&other.name));
        Fields { telling, noise, ..Fields::default() }
    }
}

pub(super) const FILE_CONTENT: &str = " (the file's content)";

/// Outside its strings, GraphQL's spaces and commas mean nothing.
fn graphql_tokens(query: &str) -> String {
    let tidy = |code: &str| {
        let spaced = code.chars().flat_map(|it| if "{}():".contains(it) { [' ', it, ' '] } else { ['\0', it, '\0'] });
        let spaced: String = spaced.filter(|it| *it != '\0').collect();
        spaced.split([' ', '\n', '\r', '\t', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    let parts = query.split('"').enumerate().map(|(place, part)| if place % 2 == 0 { tidy(part) } else { part.into() });
    parts.collect::<Vec<_>>().join("\"")
}
