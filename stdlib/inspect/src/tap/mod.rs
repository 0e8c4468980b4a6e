//! Whether a tap did anything.

mod outline;
mod pixels;
mod tile;

pub use outline::{TapWatch, needs_no_effect};
pub use pixels::{PixelWatch, Press};
pub use tile::{Discount, Tile};
