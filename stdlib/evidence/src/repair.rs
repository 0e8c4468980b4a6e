//! A target that no longer matched, and what memory made of it.

use serde::{Deserialize, Serialize};
use truetap_types::{Fingerprint, Rect, Target};

use crate::FrameRecord;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RepairRecord {
    /// As a script would write it.
    pub target: String,
    pub before: Portrait,
    /// What it has become; or, with a refusal, what came nearest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Portrait>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<RefusalRecord>,
    pub score: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub agreeing: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differing: Vec<String>,
    /// Targets that name it now, the best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replacements: Vec<Target>,
    /// The key among the region's `words` that gave the old label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word: Option<String>,
    /// What to do, where no patch can be made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// If a model has made it. `target` is then the whole step that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<Rewrite>,
}

/// The steps that a model has changed, with which the case has passed a full run.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rewrite {
    pub cause: String,
    pub confidence: f64,
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// Bytes of the step's file, each with its new text.
    pub edits: Vec<(std::ops::Range<usize>, String)>,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Portrait {
    pub element: Fingerprint,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<FrameRecord>,
    /// Within the frame.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub rect: Option<Rect>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RefusalRecord {
    pub kind: RefusalKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalKind {
    /// Nothing that is left could be it.
    Gone,
    /// Its row, or the item that it was, is no longer listed.
    DataGone,
    OtherMeaning,
    /// The screen is not the one that it was on.
    Elsewhere,
    /// It may well be there, but which it is can't be told.
    Unsure,
    /// It was found, but healing is off.
    Off,
}

impl RepairRecord {
    pub fn is_made(&self) -> bool {
        self.refusal.is_none()
    }

    /// `button "Pay" is now button "Buy"`.
    pub fn change(&self) -> String {
        if let Some(Rewrite { cause, confidence, .. }) = &self.rewrite {
            return format!("{} (says the model, with a confidence of {confidence})", cause.trim_end_matches('.'));
        }
        let (before, after) = (self.before.element.describe(), self.after.as_ref().map(|it| it.element.describe()));
        match after.filter(|after| *after != before) {
            Some(after) => format!("{before} is now {after}"),
            None => format!("{before} no longer answers to {}", self.target),
        }
    }
}
