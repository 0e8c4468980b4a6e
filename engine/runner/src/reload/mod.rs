//! Keeping a plan current while its files are edited.

mod edits;
mod live;
mod sifting;
mod versions;
mod watcher;

pub use edits::Edit;
pub use live::Live;
pub use versions::Reload;
