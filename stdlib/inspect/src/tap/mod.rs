//! Whether a tap did anything.

mod canvas;
mod outline;

pub use canvas::CanvasWatch;
pub use outline::{TapWatch, needs_no_effect};
