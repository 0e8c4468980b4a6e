//! The reports, tested through the crate's public API.

mod browser;
mod html;
mod junit;
mod merge;
mod page;
mod result;
mod sample;
mod terminal;
