//! `report.html`: the page, the run and its pictures in one file.

mod document;
mod embed;

pub use document::write;
pub use embed::PICTURE_BUDGET_BYTES;
