//! Truetap's pixel comparisons.

mod compare;
mod diff;
mod error;
mod histogram;
mod marks;
pub mod matching;
mod numbering;
mod overlap;
mod patch;
mod picture;
mod rect;
mod shift;
mod thumbnail;
mod tiles;

pub use compare::{DiffOptions, compare};
pub use diff::Diff;
pub use error::VisionError;
pub use histogram::{Histogram, Similarity};
pub use picture::{MAX_PIXELS, MAX_SIDE, Picture, distance};
pub use rect::PixelRect;
pub use thumbnail::Thumbnail;
pub use tiles::{TILE_SIDE, changed_tiles};
