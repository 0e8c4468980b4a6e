//! The record of one call.

use std::time::Duration;

use serde_json::Value;

use crate::transport::Failure;
use crate::{Answer, ModelError};

#[derive(Clone, Debug)]
pub struct Exchange {
    /// False if the budget refused.
    pub was_sent: bool,
    /// The PNGs as sent.
    pub pictures: Vec<Vec<u8>>,
    /// The instructions and the text as sent.
    pub prompt: String,
    /// The model's text, or the body of an error, up to 64 KiB.
    pub reply: String,
    /// With every retry and pause.
    pub duration: Duration,
    /// Estimated, like the output, where the server doesn't say.
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub answer: Result<Answer, ModelError>,
}

impl Exchange {
    pub(crate) fn unsent(error: ModelError) -> Self {
        Self {
            was_sent: false,
            pictures: Vec::new(),
            prompt: String::new(),
            reply: String::new(),
            duration: Duration::ZERO,
            input_tokens: 0,
            output_tokens: 0,
            answer: Err(error),
        }
    }
}

/// What came back, whichever the wire format.
pub(crate) struct Reply {
    pub text: String,
    /// Why the text is no answer, whatever it says.
    pub flaw: Option<ModelError>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
}

impl Reply {
    pub fn foreign(body: &Value) -> Self {
        Self { text: body.to_string(), flaw: Some(ModelError::NotCompatible), input_tokens: None, output_tokens: None }
    }
}

impl From<Failure> for Reply {
    fn from(failure: Failure) -> Self {
        Self { text: failure.body, flaw: Some(failure.error), input_tokens: None, output_tokens: None }
    }
}
