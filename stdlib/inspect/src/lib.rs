//! What screens show: words that came and went, a tap's effect, layout faults, and differences.

mod bare_picture;
pub mod changes;
mod colour;
pub mod consistency;
mod drawing;
pub mod layout;
mod photo;
mod sightings;
pub mod tap;

pub use bare_picture::*;
pub use photo::{Photo, View};
pub use sightings::Sightings;
