//! A place in a script.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Site {
    /// Relative to the project's root, with `/` between folders.
    pub file: String,
    /// From 1; 0 when the place is not known.
    pub line: u32,
    /// In characters, from 1; 0 when the place is not known.
    pub column: u32,
}
