//! Console messages and uncaught exceptions, as text.

use serde::Deserialize;
use truetap_driver::Event;

use super::calls::RemoteValue;
use crate::connection::Notification;

#[derive(Deserialize)]
pub struct Exception {
    text: String,
    exception: Option<RemoteValue>,
}

impl Exception {
    /// With its stack, if it has one.
    fn in_full(self) -> String {
        self.exception.map_or(self.text, as_text)
    }

    pub fn summary(self) -> String {
        self.in_full().lines().next().unwrap_or_default().to_owned()
    }
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Entry {
    r#type: String,
    args: Vec<RemoteValue>,
    exception_details: Option<Exception>,
}

fn as_text(value: RemoteValue) -> String {
    match value.value {
        serde_json::Value::String(text) => text,
        other => value.description.unwrap_or_else(|| other.to_string()),
    }
}

pub fn read(event: &Notification) -> Option<Event> {
    let entry: Entry = event.params()?;
    if let Some(exception) = entry.exception_details {
        return Some(Event::Console { level: "exception".to_owned(), text: exception.in_full() });
    }
    let level = match entry.r#type.as_str() {
        "assert" => "error",
        level @ ("error" | "warning" | "info" | "debug") => level,
        _ => "log",
    };
    let text = entry.args.into_iter().map(as_text).collect::<Vec<_>>().join(" ");
    Some(Event::Console { level: level.to_owned(), text })
}
