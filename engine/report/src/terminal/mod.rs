//! The view of a run in a terminal or a log.

mod lines;
mod reporter;
mod summary;

pub use reporter::Terminal;
