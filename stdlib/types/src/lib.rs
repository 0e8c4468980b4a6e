//! Truetap's shared nouns: steps, targets and findings.

mod files;
mod finding;
mod site;

pub use files::{PathError, Root, write_atomically};
pub use finding::{Finding, FindingKind};
pub use site::Site;
pub use truetap_driver::{Point, Rect, Size};
