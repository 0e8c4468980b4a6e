//! What a mock says over a socket or an event stream.

use std::time::Duration;

use serde_json::Value;
use truetap_driver::Message;

use crate::reply_keys::ReplyKeys;
use crate::{MAX_DELAY_MS, SandboxError};

const EVENT_KEYS: [&str; 4] = ["event", "id", "retry", "data"];

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Feed {
    pub messages: Vec<Message>,
    /// Between one message and the next.
    pub interval: Duration,
    /// The server hangs up after the last.
    pub closes: bool,
}

impl Feed {
    pub(crate) fn read(keys: &ReplyKeys) -> Result<Feed, SandboxError> {
        let messages = keys.list("messages")?.iter().map(socket_message);
        Ok(Feed {
            messages: messages.chain(keys.list("events")?.iter().map(stream_event)).collect(),
            interval: Duration::from_millis(keys.whole("every_ms", 0..=MAX_DELAY_MS)?.unwrap_or(0).into()),
            closes: keys.flag("close")?,
        })
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Text goes as it is, and anything else as JSON.
pub fn socket_message(value: &Value) -> Message {
    Message::Text(text_of(value))
}

/// A map of `data` with any of `event`, `id` and `retry` gives an event's fields. Anything else is its data.
pub fn stream_event(value: &Value) -> Message {
    let names_fields = |map: &&serde_json::Map<_, _>| {
        map.contains_key("data") && map.keys().all(|key: &String| EVENT_KEYS.contains(&key.as_str()))
    };
    let fields = match value.as_object().filter(names_fields) {
        Some(map) => EVENT_KEYS.iter().filter_map(|key| Some((*key, map.get(*key)?))).collect(),
        None => vec![("data", value)],
    };
    let mut event = String::new();
    for (name, value) in fields {
        let text = text_of(value).replace("\r\n", "\n");
        text.split(['\n', '\r']).for_each(|line| event.extend([name, ": ", line, "\n"]));
    }
    Message::Text(event + "\n")
}
