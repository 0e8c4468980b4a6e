//! A problem drawn at its line of the script.

mod draw;
mod snippet;

pub(crate) use draw::Look;
pub use draw::render_problem;
