//! The messages that only keep a connection open.

use truetap_driver::Message;

use crate::matching::Fields;

const WORDS: [&str; 4] = ["ping", "pong", "heartbeat", "keepalive"];
/// The fields that say what kind a message is.
const KIND_KEYS: [&str; 8] = ["", "type", "event", "op", "action", "cmd", "method", "kind"];
const STOMP: &[u8] = b"\n";
const SIGNAL_R: &[u8] = b"{\"type\":6}\x1e";

/// `url` is the stream's.
pub(crate) fn is_heartbeat(message: &Message, url: &str) -> bool {
    let is_word = |text: &str| WORDS.iter().any(|word| text.trim().eq_ignore_ascii_case(word));
    match (message.bytes(), &Fields::of_message(message.bytes()).telling[..]) {
        (STOMP | SIGNAL_R, _) => true,
        (b"2" | b"3", _) => url.contains("EIO="),
        (_, [only]) if is_word(only.key()) => true,
        (_, fields) => fields.iter().any(|field| KIND_KEYS.contains(&field.key()) && is_word(&field.value)),
    }
}
