//! Whether a page shows the same product as a card on another page did.
//!
//! `card` reads the picture, the title and the price off a capture, and `page` finds those that belong to the same
//! title on another screen.

mod card;
mod page;
mod price;

pub use card::Card;
pub use page::{Disagreement, Showing};
