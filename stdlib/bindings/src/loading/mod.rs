//! Running top levels with no device, to learn what a project declares.

mod digest;
mod library;
mod listing;
mod missing_secrets;
mod rows;

mod top_level;

pub use digest::Part;
pub(crate) use digest::digest;
pub use library::{Fault, Library};
pub use listing::{Declared, ModelNeed};
pub(crate) use missing_secrets::{not_set, stand_in, stood_in_for};
pub(crate) use rows::{forgive_column_spelling, listed_row, row_of};
