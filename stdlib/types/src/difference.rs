//! One way in which two screens differ.

use std::fmt;

use serde::{Deserialize, Serialize};
use truetap_driver::Rect;

use crate::shortened;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DifferenceKind {
    Added,
    Removed,
    Moved,
    Text,
    Style,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub kind: DifferenceKind,
    /// In words; nothing for what was added.
    pub before: Option<String>,
    /// In words; nothing for what was removed.
    pub after: Option<String>,
    /// On the later screen; on the earlier for what was removed.
    #[serde(rename = "box")]
    pub rect: Rect,
}

/// As a sentence.
impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [before, after] = [&self.before, &self.after].map(|it| shortened(it.as_deref().unwrap_or_default(), 120));
        match self.kind {
            DifferenceKind::Added => write!(out, "added: {after}"),
            DifferenceKind::Removed => write!(out, "removed: {before}"),
            DifferenceKind::Moved => write!(out, "moved: {before} → {after}"),
            DifferenceKind::Text => write!(out, "text: {before} → {after}"),
            DifferenceKind::Style => write!(out, "style: {before} → {after}"),
        }
    }
}
