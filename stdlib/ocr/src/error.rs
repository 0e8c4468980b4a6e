//! Why words can't be read, and what to do about it.

use std::path::PathBuf;

use crate::weights::{DETECTOR, FOLDER_VARIABLE, HUB_VARIABLE, RECOGNISER};

#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum OcrError {
    #[error("the OCR weights are missing: there is no {}, and {HUB_VARIABLE} is off", path.display())]
    Missing { path: PathBuf },
    #[error("the OCR weights are missing, and there is no cache folder to keep them in")]
    NoFolder,
    #[error("the OCR weights are missing, and {url} could not be fetched: {cause}")]
    NotFetched { url: String, cause: String },
    #[error("the OCR weights are wrong: {} {flaw}", path.display())]
    Wrong { path: PathBuf, flaw: String },
    #[error("the OCR weights can't be kept at {}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("{0}")]
    TooLarge(String),
    #[error("the OCR model failed: {0}")]
    Model(String),
}

impl OcrError {
    pub fn remedy(&self) -> Option<String> {
        let by_hand = format!("set {FOLDER_VARIABLE} to a folder with {} and {}", DETECTOR.name, RECOGNISER.name);
        Some(match self {
            Self::Missing { .. } => format!("run `truetap ocr --fetch` without {HUB_VARIABLE}=off, or {by_hand}"),
            Self::NotFetched { .. } => {
                format!("try `truetap ocr --fetch` again, set {HUB_VARIABLE} to a mirror, or {by_hand}")
            }
            Self::Wrong { .. } => format!("run `truetap ocr --fetch` to replace it, or {by_hand}"),
            Self::NoFolder | Self::Unusable { .. } => by_hand,
            Self::TooLarge(_) => "read it in parts".to_owned(),
            Self::Model(_) => return None,
        })
    }

    pub(crate) fn model(cause: impl ToString) -> Self {
        Self::Model(cause.to_string())
    }
}
