//! A scenario's values, put into the shape of the real replies.

mod change;
mod conversion;
mod fitting;
mod moves;
mod path;
mod real;
#[cfg(test)]
pub(super) mod tests;

use serde_json::Value;

pub use change::Change;
pub(super) use fitting::fit;
pub use path::{Path, Turn};
pub use real::Shape;

/// What a value becomes. Each path is the place in the old value that a part comes from.
#[derive(Debug, Clone, PartialEq)]
pub enum Fitted {
    Kept(Path),
    Converted(Path, Value),
    New(Value),
    List(Path, Vec<Fitted>),
    Map(Option<Path>, Vec<(String, Fitted)>),
}

impl Fitted {
    pub fn origin(&self) -> Option<&Path> {
        match self {
            Fitted::Kept(path) | Fitted::Converted(path, _) | Fitted::List(path, _) => Some(path),
            Fitted::Map(path, _) => path.as_ref(),
            Fitted::New(_) => None,
        }
    }

    /// The same for two that differ only in the values that were copied from real replies.
    pub fn outline(&self) -> String {
        match self {
            Fitted::Kept(_) => "=".to_owned(),
            Fitted::Converted(_, value) => format!("{:?}", real::Kind::of(value)),
            Fitted::New(_) => "+".to_owned(),
            Fitted::List(_, items) => format!("[{}]", items.iter().map(Fitted::outline).collect::<String>()),
            Fitted::Map(_, entries) => {
                format!(
                    "{{{}}}",
                    entries.iter().map(|(key, it)| format!("{key:?}{}", it.outline())).collect::<String>()
                )
            }
        }
    }
}
