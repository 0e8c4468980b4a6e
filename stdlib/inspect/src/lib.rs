//! What a run of screens shows: which words came and went, and whether a tap did anything.

mod canvas;
mod sightings;
mod tap_effect;

pub use canvas::CanvasWatch;
pub use sightings::Sightings;
pub use tap_effect::{TapWatch, needs_no_effect};
