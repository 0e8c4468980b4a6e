//! The functions that Truetap gives to scripts: their names, other names for them, and their place in an engine.

mod aliases;
mod definitions;
mod natives;
mod table;

pub(crate) use aliases::Aliases;
pub use definitions::definitions;
pub(crate) use natives::Natives;
pub use table::{FUNCTIONS, Function};
pub(crate) use table::{Kind, function, misused};
