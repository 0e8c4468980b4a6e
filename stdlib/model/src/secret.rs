//! Keeping the key out of whatever is shown, though the server may echo it.

use serde_json::Value;

const MASK: &str = "***";
const LONGEST_STAND_IN: usize = 7;

#[derive(Clone, Copy)]
pub(crate) struct Secret<'a>(pub Option<&'a str>);

impl Secret<'_> {
    /// Local servers are given stand-ins such as "none" or "1". To mask those in an answer would change its meaning.
    pub fn unless_stand_in(self) -> Self {
        Self(self.0.filter(|key| key.len() > LONGEST_STAND_IN || !key.chars().all(char::is_alphanumeric)))
    }

    /// Some writers of JSON escape slashes.
    pub fn mask(self, text: &str) -> String {
        self.0.map_or_else(|| text.to_owned(), |key| text.replace(key, MASK).replace(&key.replace('/', "\\/"), MASK))
    }

    pub fn mask_json(self, value: Value) -> Value {
        match value {
            Value::String(text) => self.mask(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.mask_json(item)).collect(),
            Value::Object(fields) => {
                fields.into_iter().map(|(name, it)| (self.mask(&name), self.mask_json(it))).collect()
            }
            other => other,
        }
    }

    /// JSON is decoded first, since it may spell the key with escapes.
    pub fn mask_body(self, body: &[u8]) -> String {
        match serde_json::from_slice(body) {
            Ok(json) => self.mask_json(json).to_string(),
            Err(_) => self.mask(&String::from_utf8_lossy(body)),
        }
    }
}
