//! Tester: runs one step at a time over one driver, and keeps the evidence.

mod act;
mod adapting;
mod check;
mod explore;
mod failures;
mod film;
mod http;
mod interrupts;
mod login;
mod look;
mod mocks;
mod pictures;
mod pop_ups;
mod reach;
mod read;
mod setup;
mod tester;
mod traffic;

pub use explore::Control;
pub use interrupts::Interruption;
pub use login::{Login, Logins};
pub use mocks::{MockCall, MockCalls};
pub use setup::Setup;
pub use tester::{Ran, Tester};
