//! Which recorded request today's is.

mod compare;
mod fields;
mod index;
mod miss;
mod order;
mod owed;
mod samples;
mod shapes;

pub(crate) use compare::{Comparison, Leeway};
pub(crate) use fields::Fields;
pub use index::is_graphql_query;
pub(crate) use index::{Index, Traits, is_own_header};
pub use miss::Miss;
pub(crate) use miss::title_of;
pub(crate) use order::Order;
pub(crate) use owed::owed_writes;
pub(crate) use shapes::words_of;
