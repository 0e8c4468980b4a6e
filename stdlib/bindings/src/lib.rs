//! The functions that Rhai scripts call, each a thin call into Tester.

mod arguments;
mod case;
mod data;
mod declare;
mod engine;
mod listing;
mod missing_secrets;
mod mistakes;
mod primitives;
mod scripts;
mod targets;
mod test_options;

pub use case::{Attempt, Limits, run_case};
pub use data::Inputs;
pub use listing::{Declared, list_tests};
pub use scripts::Scripts;
pub use test_options::TestOptions;

/// Threads that run scripts need a stack this deep, for the nesting that scripts are allowed.
pub const STACK_BYTES: usize = 128 << 20;
