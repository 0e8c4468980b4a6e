//! Values as source text.

use serde_json::Value;

use super::{Notation, json_document};
use crate::engine::bare_engine;

impl Notation {
    /// On one line.
    pub fn value(self, value: &Value) -> String {
        match (value, self) {
            (Value::Array(items), _) => {
                format!("[{}]", items.iter().map(|item| self.value(item)).collect::<Vec<_>>().join(", "))
            }
            (Value::Object(map), _) => {
                self.map(&map.iter().map(|(key, item)| self.entry(key, &self.value(item))).collect::<Vec<_>>())
            }
            (Value::Null, Notation::Rhai) => "()".to_owned(),
            (Value::String(text), Notation::Rhai) => format!("\"{}\"", text.chars().map(escaped).collect::<String>()),
            // Rhai's integers are signed.
            (Value::Number(number), Notation::Rhai) if number.is_u64() && !number.is_i64() => format!("{number}.0"),
            _ => value.to_string(),
        }
    }

    /// Quoted, unless Rhai takes it bare.
    pub fn key(self, key: &str) -> String {
        let is_name = key.is_ascii() && rhai::is_valid_identifier(key) && self.is_valid(&format!("#{{ {key}: 0 }}"));
        if self == Notation::Rhai && is_name { key.to_owned() } else { self.value(&key.into()) }
    }

    /// `value` is source text.
    pub fn entry(self, key: &str, value: &str) -> String {
        format!("{}: {value}", self.key(key))
    }

    pub fn map_opening(self) -> &'static str {
        if self == Notation::Rhai { "#{" } else { "{" }
    }

    /// On one line.
    pub fn map(self, entries: &[String]) -> String {
        let space = if entries.is_empty() { "" } else { " " };
        format!("{}{space}{}{space}}}", self.map_opening(), entries.join(", "))
    }

    /// Whether a whole file parses.
    pub fn is_valid(self, text: &str) -> bool {
        match self {
            Notation::Rhai => {
                truetap_types::text_of_file("", text.as_bytes()).is_ok_and(|text| bare_engine().compile(text).is_ok())
            }
            Notation::Json => json_document(text).is_some(),
        }
    }
}

/// What can't be seen, or reorders its line, is escaped too, so that a diff shows what it does.
fn escaped(character: char) -> String {
    match character {
        '"' | '\\' | '\n' | '\r' | '\t' => character.escape_default().to_string(),
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    }
}
