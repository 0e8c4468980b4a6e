//! A mistake in a project or a command, as it is shown.

use truetap_evidence::Excerpt;

#[derive(Debug, Clone, PartialEq, Default, thiserror::Error)]
#[error("{title}: {message}")]
pub struct Problem {
    pub title: String,
    pub message: String,
    pub help: Option<String>,
    pub excerpt: Option<Box<Excerpt>>,
    /// The files that have a part in it.
    pub files: Vec<String>,
    /// A whole file doesn't load.
    pub stops_file: bool,
}

impl Problem {
    pub fn new(title: impl Into<String>, message: impl ToString) -> Problem {
        Problem { title: title.into(), message: message.to_string(), ..Problem::default() }
    }

    pub fn help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }

    pub(crate) fn is_same_mistake(&self, other: &Problem) -> bool {
        (&self.message, &self.excerpt) == (&other.message, &other.excerpt)
    }
}
