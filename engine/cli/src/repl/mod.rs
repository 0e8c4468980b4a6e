//! `truetap repl`, and the same prompt at a failed case.

mod asking;
mod commands;
mod completion;
mod console;
mod editor;
mod explorer;
mod highlight;
mod pauses;
mod saving;
mod show;
mod transcript;

pub use explorer::repl;
pub use pauses::Pauses;
