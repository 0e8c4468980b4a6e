//! What a mock answers.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use truetap_driver::{Headers, Reply, Request, Routing, header};

use crate::headers::{add_if_missing, remove};
use crate::json::parse_body;
use crate::reply_keys::ReplyKeys;
use crate::{Feed, MAX_BODY_BYTES, MAX_DELAY_MS, SandboxError, cors};

const STATUSES_WITHOUT_BODY: [u16; 3] = [204, 205, 304];
/// They describe how bytes travel, which only the sender of the bytes can know.
const FRAMING_HEADERS: &[&str] = &["content-length", "content-encoding", "transfer-encoding"];
/// They vouch for the real body, and would let a patched one be cached in its place.
const REAL_BODY_HEADERS: &[&str] =
    &["etag", "last-modified", "cache-control", "expires", "content-md5", "content-digest", "repr-digest", "digest"];

type ReadFile<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// A checked reply map. Cheap to clone.
#[derive(Debug, Clone, PartialEq)]
pub struct MockReply {
    action: Arc<Action>,
    delay: Duration,
    times: Option<u32>,
    optional: bool,
    contract: Option<String>,
}

#[derive(Debug, PartialEq)]
enum Action {
    Abort,
    Answer(Reply),
    Patch(Patch),
    /// With the head of the reply whose body it is.
    Stream(Reply, Feed),
}

#[derive(Debug, Clone, PartialEq)]
struct Patch {
    changes: Value,
    status: Option<u16>,
    headers: Headers,
}

impl MockReply {
    /// Checks a script's map. `read_file` is given the value of `file`, and decides which paths are allowed.
    pub fn from_json(reply: &Value, read_file: ReadFile) -> Result<Self, SandboxError> {
        let keys = ReplyKeys::new(reply, false)?;
        Self::new(&keys, Action::read(&keys, read_file)?)
    }

    /// Checks the map of a mock whose pattern is for sockets.
    pub fn for_socket(reply: &Value) -> Result<Self, SandboxError> {
        let keys = ReplyKeys::new(reply, true)?;
        let action = match Action::is_abort(&keys)? {
            true => Action::Abort,
            false => Action::Stream(Reply::default(), Feed::read(&keys)?),
        };
        Self::new(&keys, action)
    }

    fn new(keys: &ReplyKeys, action: Action) -> Result<Self, SandboxError> {
        Ok(Self {
            delay: Duration::from_millis(keys.whole("delay_ms", 0..=MAX_DELAY_MS)?.unwrap_or(0).into()),
            times: keys.whole("times", 1..=u32::MAX)?,
            optional: keys.flag("optional")?,
            contract: keys.text("contract")?.map(str::to_owned),
            action: Arc::new(action),
        })
    }

    pub fn times(&self) -> Option<u32> {
        self.times
    }

    pub fn optional(&self) -> bool {
        self.optional
    }

    /// The file whose shapes the reply must have.
    pub fn contract(&self) -> Option<&str> {
        self.contract.as_deref()
    }

    /// For a stream, what follows the head that the routing answers with.
    pub fn feed(&self) -> Option<&Feed> {
        match &*self.action {
            Action::Stream(_, feed) => Some(feed),
            _ => None,
        }
    }

    /// How long the caller should hold the request before it follows the routing.
    pub fn delay(&self) -> Duration {
        self.delay
    }

    /// Whether the request reaches the real server.
    pub fn is_patch(&self) -> bool {
        matches!(*self.action, Action::Patch(_))
    }

    pub fn routing(&self, request: &Request) -> Routing {
        let origin = header(&request.headers, "origin").map(str::to_owned);
        match &*self.action {
            Action::Abort => Routing::Abort,
            Action::Answer(reply) | Action::Stream(reply, _) => Routing::Answer(finish_reply(reply.clone(), request)),
            Action::Patch(patch) => {
                let patch = patch.clone();
                Routing::amend(move |real| patch.apply(real, origin.as_deref()))
            }
        }
    }
}

impl Action {
    fn is_abort(keys: &ReplyKeys) -> Result<bool, SandboxError> {
        let reply_key = keys.content_key()?.or(["status", "headers"].into_iter().find(|key| keys.get(key).is_some()));
        match (keys.flag("abort")?, reply_key) {
            (true, Some(key)) => Err(SandboxError::Contradiction("abort", key)),
            (is_abort, _) => Ok(is_abort),
        }
    }

    fn read(keys: &ReplyKeys, read_file: ReadFile) -> Result<Self, SandboxError> {
        let content_key = keys.content_key()?;
        if let Some(key) =
            ["every_ms", "close"].into_iter().find(|key| keys.get(key).is_some() && content_key != Some("events"))
        {
            return Err(SandboxError::NeedsEvents(key));
        }
        if Self::is_abort(keys)? {
            return Ok(Self::Abort);
        }
        let status = keys.whole("status", 200..=599)?.map(|status| status as u16);
        let mut headers = keys.headers()?;
        if let (Some(status), Some(key)) = (status, content_key)
            && STATUSES_WITHOUT_BODY.contains(&status)
            && !(key == "body" && keys.text(key)? == Some(""))
        {
            return Err(SandboxError::BodyForbidden { status, key });
        }
        if let Some(changes) = keys.get("patch") {
            return Ok(Self::Patch(Patch { changes: changes.clone(), status, headers }));
        }
        if content_key == Some("events") {
            add_if_missing(&mut headers, "content-type", "text/event-stream");
            return Ok(Self::Stream(
                Reply { status: status.unwrap_or(200), headers, body: Vec::new() },
                Feed::read(keys)?,
            ));
        }
        let (body, content_type) = content(keys, read_file)?;
        if body.len() > MAX_BODY_BYTES {
            return Err(SandboxError::BodyTooLarge { bytes: body.len() });
        }
        add_if_missing(&mut headers, "content-type", content_type);
        declare_utf8(&mut headers, &body);
        Ok(Self::Answer(Reply { status: status.unwrap_or(200), headers, body }))
    }
}

impl Patch {
    /// A real reply that isn't JSON, such as a redirect or an error page, has nothing to patch and stays as it is.
    fn apply(self, mut real: Reply, origin: Option<&str>) -> Reply {
        let Some(mut document) = parse_body(&real.body) else { return real };
        json_patch::merge(&mut document, &self.changes);
        remove(&mut real.headers, REAL_BODY_HEADERS);
        remove(&mut real.headers, &self.headers.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>());
        real.headers.extend(self.headers);
        let status = self.status.unwrap_or(real.status);
        finish(Reply { status, headers: real.headers, body: document.to_string().into_bytes() }, origin)
    }
}

fn content(keys: &ReplyKeys, read_file: ReadFile) -> Result<(Vec<u8>, &'static str), SandboxError> {
    if let Some(json) = keys.get("json") {
        return Ok((json.to_string().into_bytes(), "application/json"));
    }
    if let Some(path) = keys.text("file")? {
        let body = read_file(path).map_err(|cause| SandboxError::File { path: path.into(), cause })?;
        return Ok((body, mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream")));
    }
    Ok((keys.text("body")?.unwrap_or_default().into(), "text/plain"))
}

/// Without a charset, a browser would read UTF-8 text as Latin-1.
fn declare_utf8(headers: &mut Headers, body: &[u8]) {
    if body.is_ascii() || str::from_utf8(body).is_err() {
        return;
    }
    for (_, value) in headers.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
        let lower = value.to_ascii_lowercase();
        if lower.starts_with("text/") && !lower.contains("charset") {
            value.push_str("; charset=utf-8");
        }
    }
}

/// Readies a reply that no server has sent, so that the page can read it from any origin.
pub fn finish_reply(reply: Reply, request: &Request) -> Reply {
    let mut reply = finish(reply, header(&request.headers, "origin"));
    if request.method.eq_ignore_ascii_case("HEAD") {
        reply.body.clear();
    }
    reply
}

fn finish(mut reply: Reply, origin: Option<&str>) -> Reply {
    remove(&mut reply.headers, FRAMING_HEADERS);
    reply.headers.push(("content-length".into(), reply.body.len().to_string()));
    // A cached answer would hide the next request from the rules.
    add_if_missing(&mut reply.headers, "cache-control", "no-store");
    cors::share(&mut reply.headers, origin);
    reply
}
