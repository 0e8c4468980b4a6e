//! Running one case's script, on the thread that calls.

mod host;
mod printed;
mod run;

pub use host::Limits;
pub use run::{Attempt, run_case};
