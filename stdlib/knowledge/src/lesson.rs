//! What one case has seen of the app.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    /// A path.
    pub page: String,
    pub title: String,
    /// By their labels.
    pub controls: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub from: String,
    /// The target as a script writes it, with its quotes.
    pub tap: String,
    /// Equals `from` if the tap stayed on the page.
    pub to: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub visits: Vec<Visit>,
    pub passages: Vec<Passage>,
    /// Each page and tap that the case did not find.
    pub missing: Vec<(String, String)>,
}
