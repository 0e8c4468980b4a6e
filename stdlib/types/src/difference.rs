//! One way in which two screens differ.

use serde::{Deserialize, Serialize};
use truetap_driver::Rect;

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
