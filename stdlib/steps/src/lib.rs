//! Tester: runs one step at a time over one driver, and keeps the evidence.

mod act;
mod check;
mod failures;
mod film;
mod http;
mod look;
mod mocks;
mod pictures;
mod reach;
mod read;
mod setup;
mod tester;
mod traffic;

pub use mocks::{MockCall, MockCalls};
pub use setup::Setup;
pub use tester::Tester;
