//! What can be wrong with an OpenAPI file.

use crate::limits::{MAX_EXPANDED_BYTES, MAX_FILES, MAX_NESTING, MAX_REF_CHAIN};

/// A `place` is a file and a JSON pointer, such as `shop.yaml#/components/schemas/Product`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ContractError {
    #[error("can't read {file}: {cause}")]
    Read { file: String, cause: String },
    #[error("{file}, line {line}, column {column}: {problem}")]
    Syntax { file: String, line: usize, column: usize, problem: String },
    /// Sound JSON or YAML that does not claim to be OpenAPI, such as a HAR file.
    #[error("{file} is not an OpenAPI file: it has no `openapi` version at its top level")]
    NotOpenApi { file: String },
    #[error("{file} is a Swagger 2.0 file; convert it to OpenAPI 3.0 or 3.1")]
    Swagger { file: String },
    #[error("{place} must be {wanted}, not {found}")]
    Value { place: String, wanted: &'static str, found: String },
    #[error("{place} has no `{key}`; is the file cut short?")]
    Incomplete { place: String, key: &'static str },
    #[error("{place}: the reference {reference:?} is remote, and is never fetched; copy it into the project")]
    RemoteRef { place: String, reference: String },
    #[error("{place}: the reference {reference:?} points at nothing")]
    DanglingRef { place: String, reference: String },
    #[error("{place}: {cause}")]
    ReferredFile { place: String, cause: Box<ContractError> },
    #[error("a `$ref` cycle never reaches data: {}", places.join(" -> "))]
    Cycle { places: Vec<String> },
    #[error("{place} starts a chain of more than {MAX_REF_CHAIN} `$ref`s")]
    LongChain { place: String },
    #[error("{place} is nested past the limit of {MAX_NESTING} levels")]
    TooDeep { place: String },
    #[error("{file} takes the contract past its limit of {MAX_FILES} files")]
    TooManyFiles { file: String },
    #[error("{file} takes the contract past its limit of {} MiB once parsed", MAX_EXPANDED_BYTES >> 20)]
    TooLarge { file: String },
}

impl ContractError {
    /// Whether the file is JSON or YAML, but not OpenAPI at all.
    pub fn is_not_openapi(&self) -> bool {
        matches!(self, Self::NotOpenApi { .. })
    }
}
