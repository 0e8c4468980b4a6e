//! What a recording holds.

use std::io::Read;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use truetap_driver::{Message, Reply, Request, Speaker};
use truetap_sandbox::MAX_BODY_BYTES;

use crate::matching::Index;

#[derive(Debug, Default)]
pub struct Recording {
    /// In the order in which they began.
    entries: Vec<Entry>,
    /// Missing if another tool made it.
    pub making: Option<Making>,
    index: OnceLock<Index>,
}

/// How Truetap made a recording.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Making {
    pub format: u32,
    /// The case's file, from the project's root.
    pub file: String,
    pub case: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// That of the base URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The case's actions, without what they typed. Entries count them from 1.
    pub steps: Vec<String>,
    /// When each touched the page or sent its request. Opening a page and waiting do neither.
    pub acted_ms: Vec<Option<i64>>,
    /// How many of them came before the case's own.
    pub hook_steps: usize,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Entry {
    pub request: Request,
    pub outcome: Outcome,
    /// Since 1970.
    pub started_ms: i64,
    pub ended_ms: i64,
    /// The step that caused it. It is 0 before the first, and in another tool's recording.
    pub step: usize,
    /// The step during which it ended.
    pub ended_in: usize,
    /// Those of a socket, or the pieces of a reply that kept coming.
    pub messages: Option<Vec<Said>>,
    /// The tool that made the recording left the request's body out.
    pub lacks_request_body: bool,
    pub lacks_reply_body: bool,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub enum Outcome {
    Replied(Reply),
    Failed(String),
    /// The app gave up on it, or the recording ended first.
    #[default]
    Unanswered,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Said {
    pub speaker: Speaker,
    pub message: Message,
    pub at_ms: i64,
    pub step: usize,
}

impl Making {
    pub(crate) fn acted_at(&self, step: usize) -> Option<i64> {
        *self.acted_ms.get(step.checked_sub(1)?)?
    }
}

/// An app may compress what it sends, which would hide its fields.
pub(crate) fn with_plain_body(mut request: Request) -> Request {
    let mut plain = Vec::new();
    let mut inflate =
        || flate2::read::GzDecoder::new(&request.body[..]).take(MAX_BODY_BYTES as u64).read_to_end(&mut plain);
    if request.body.starts_with(b"\x1f\x8b") && inflate().is_ok() {
        request.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-encoding"));
        request.body = plain;
    }
    request
}

impl Entry {
    pub fn reply(&self) -> Option<&Reply> {
        match &self.outcome {
            Outcome::Replied(reply) => Some(reply),
            Outcome::Failed(_) | Outcome::Unanswered => None,
        }
    }
}

impl Recording {
    pub fn new(mut entries: Vec<Entry>, making: Option<Making>) -> Recording {
        entries.sort_by_key(|entry| entry.started_ms);
        Recording { entries, making, index: OnceLock::new() }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Does now the work that the first request would otherwise wait for.
    pub fn prepare(&self) {
        self.index();
    }

    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.entries))
    }
}
