//! Why a model gave no answer.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The settings are wrong, so asking again won't help.
    Setup,
    /// The endpoint is down or busy, and stayed so through the retries.
    Outage,
    /// The budget allows no more.
    Spent,
    /// The model replied, but with nothing that can be used.
    NoAnswer,
}

#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    #[error("the model can't be used: {0}")]
    Unusable(String),
    #[error("the model's endpoint refused the key ({0})")]
    WrongKey(u16),
    #[error("the model's endpoint wants a key, and none is set ({0})")]
    NoKey(u16),
    #[error("the model's endpoint has no model \"{name}\", or its URL is wrong (404){}", after_colon(said))]
    UnknownModel { name: String, said: String },
    #[error("the model's endpoint redirects elsewhere ({0}), and redirects are not followed")]
    Redirected(u16),
    #[error("the model's endpoint rejected the request ({status}){}", after_colon(said))]
    Rejected { status: u16, said: String },
    #[error("the model's endpoint doesn't reply as an OpenAI-compatible one does")]
    NotCompatible,

    #[error("the model's endpoint can't be reached: {0}")]
    Unreachable(String),
    #[error("the model's endpoint broke off its reply: {0}")]
    BrokenOff(String),
    #[error("the model didn't reply within {0:?}")]
    TimedOut(Duration),
    #[error("the model's endpoint is limiting requests (429){}", after_colon(said))]
    RateLimited { said: String },
    #[error("the model's account has no quota left (429)")]
    NoQuota,
    #[error("the model's endpoint failed ({status}){}", after_colon(said))]
    Failed { status: u16, said: String },

    #[error("the {scope}'s budget of model calls ({limit}) is spent")]
    CallsSpent { scope: &'static str, limit: u64 },
    #[error("the {scope}'s budget of model tokens ({limit}) is spent")]
    TokensSpent { scope: &'static str, limit: u64 },

    #[error("the model's reply is empty")]
    Empty,
    #[error("the model replied in prose, not JSON: {0}")]
    Prose(String),
    #[error("the model refused to answer{}", after_colon(.0))]
    Refused(String),
    #[error("the model's reply is truncated")]
    Truncated,
    #[error("the model's reply is endless: it was cut off at 2 MiB")]
    Endless,
    #[error("the model's reply can't be read: {0}")]
    Unreadable(String),
    #[error("the model gave more than one answer")]
    SeveralAnswers,
    #[error("the model's box {written} {flaw}")]
    BadBox { written: String, flaw: &'static str },
    #[error("the model chose an action that can't be taken: {0}")]
    UnknownAction(String),
}

impl ModelError {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Unusable(_)
            | Self::WrongKey(_)
            | Self::NoKey(_)
            | Self::UnknownModel { .. }
            | Self::Redirected(_)
            | Self::Rejected { .. }
            | Self::NotCompatible => ErrorKind::Setup,
            Self::Unreachable(_)
            | Self::BrokenOff(_)
            | Self::TimedOut(_)
            | Self::RateLimited { .. }
            | Self::NoQuota
            | Self::Failed { .. } => ErrorKind::Outage,
            Self::CallsSpent { .. } | Self::TokensSpent { .. } => ErrorKind::Spent,
            Self::Empty
            | Self::Prose(_)
            | Self::Refused(_)
            | Self::Truncated
            | Self::Endless
            | Self::Unreadable(_)
            | Self::SeveralAnswers
            | Self::BadBox { .. }
            | Self::UnknownAction(_) => ErrorKind::NoAnswer,
        }
    }
}

fn after_colon(said: &str) -> String {
    if said.is_empty() { String::new() } else { format!(": {said}") }
}

/// Someone else's words, fit for one line of a message.
pub(crate) fn excerpt(text: &str) -> String {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|word| !word.is_empty());
    capped(words.collect::<Vec<_>>().join(" "), 200)
}

pub(crate) fn capped(mut text: String, most_bytes: usize) -> String {
    if text.len() > most_bytes {
        text.truncate(text.floor_char_boundary(most_bytes));
        text.push('…');
        text.shrink_to_fit();
    }
    text
}
