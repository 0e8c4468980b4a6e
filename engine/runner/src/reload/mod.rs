//! Keeping a plan current while its files are edited.

mod live;
mod versions;
mod watcher;

pub use live::Live;
pub use versions::{Edit, Reload};
