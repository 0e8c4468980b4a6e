//! Truetap's pixel comparisons.

mod compare;
mod diff;
mod error;
mod marks;
mod overlap;
mod patch;
mod picture;
mod rect;
mod shift;
mod tiles;

pub use compare::{DiffOptions, compare};
pub use diff::Diff;
pub use error::VisionError;
pub use picture::{MAX_PIXELS, MAX_SIDE, Picture};
pub use rect::PixelRect;
pub use tiles::{TILE_SIDE, changed_tiles};
