//! Something worth a person's attention, whether or not it fails the case.

use serde::{Deserialize, Serialize};
use truetap_driver::Rect;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    DeadTap,
    JsError,
    RequestFailed,
    WeakAssertion,
}

impl FindingKind {
    /// The name that reports use.
    pub fn name(self) -> &'static str {
        match self {
            FindingKind::DeadTap => "dead_tap",
            FindingKind::JsError => "js_error",
            FindingKind::RequestFailed => "request_failed",
            FindingKind::WeakAssertion => "weak_assertion",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub message: String,
    #[serde(rename = "box", default, skip_serializing_if = "Option::is_none")]
    pub rect: Option<Rect>,
    /// The index of the step that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
}
