//! Truetap's contracts: a JSON reply against an OpenAPI file or a recording.

mod check;
mod error;
mod files;
mod kinds;
mod limits;
mod mismatch;
mod openapi;
mod schema;
mod shape;

pub use error::ContractError;
pub use limits::{
    MAX_CHECK_DEPTH, MAX_CHECK_STEPS, MAX_CONTRACT_BYTES, MAX_EXPANDED_BYTES, MAX_FILES, MAX_MISMATCHES, MAX_NESTING,
    MAX_REF_CHAIN, MAX_SERVER_URLS, MAX_YAML_ALIAS_EVENTS,
};
pub use mismatch::Mismatch;
pub use openapi::OpenApi;
pub use shape::Shape;
