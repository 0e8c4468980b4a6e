//! What can be wrong with a pattern or a mock's reply.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SandboxError {
    #[error("the request pattern {pattern:?} {problem}")]
    Pattern { pattern: String, problem: &'static str },
    #[error("a mock's reply must be a map such as #{{ json: [] }}, not {found}")]
    NotAMap { found: String },
    #[error("a mock's reply has no key {key:?}; {help}")]
    UnknownKey { key: String, help: String },
    #[error("a mock's reply can't have both `{0}` and `{1}`")]
    Contradiction(&'static str, &'static str),
    #[error("a mock's `{0}` is for a stream, so it needs `events`")]
    NeedsEvents(&'static str),
    #[error("a mock's `{key}` must be {wanted}, not {found}")]
    Value { key: &'static str, wanted: String, found: String },
    #[error("a reply with status {status} has no body, so it can't have `{key}`")]
    BodyForbidden { status: u16, key: &'static str },
    #[error("a mock's body is {bytes} bytes; the limit is {} MiB", crate::MAX_BODY_BYTES >> 20)]
    BodyTooLarge { bytes: usize },
    #[error("{0:?} is not a valid header name")]
    HeaderName(String),
    /// The value is left out because it may be a secret.
    #[error("the header {0:?} must be text without control characters, a number, a boolean or a list of these")]
    HeaderValue(String),
    #[error("can't read the mock's file {path:?}: {cause}")]
    File { path: String, cause: String },
}
