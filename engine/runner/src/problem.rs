//! What stops a run before it starts.

use truetap_evidence::Excerpt;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{title}: {message}")]
pub struct Problem {
    pub title: String,
    pub message: String,
    pub help: Option<String>,
    pub excerpt: Option<Box<Excerpt>>,
}

impl Problem {
    pub fn new(title: impl Into<String>, message: impl ToString) -> Problem {
        Problem { title: title.into(), message: message.to_string(), help: None, excerpt: None }
    }

    pub fn help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }
}
