//! From a primitive's name and arguments to a Step.

mod actions;
mod call;
mod checks;
mod network;
mod table;

pub(crate) use actions::viewport;
pub(crate) use call::parse_step;
pub(crate) use table::PRIMITIVES;
