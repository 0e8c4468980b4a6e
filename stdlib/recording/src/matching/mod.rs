//! Which recorded request today's is.

mod compare;
mod fields;
mod index;
mod miss;
mod order;
mod samples;
mod shapes;

pub(crate) use compare::{Comparison, Leeway};
pub(crate) use fields::Fields;
pub(crate) use index::{Index, Traits};
pub use miss::Miss;
pub(crate) use miss::title_of;
pub(crate) use order::Order;
pub(crate) use shapes::words_of;
