//! Tester: runs one step at a time over one driver, and keeps the evidence.

mod act;
mod adapting;
mod album;
mod captures;
mod check;
mod comparing;
mod explore;
mod failures;
mod film;
mod http;
mod interrupts;
mod login;
mod look;
mod mocks;
mod perform;
mod pictures;
mod pop_ups;
mod probe;
mod reach;
mod read;
mod setup;
mod sight;
mod sweep;
mod tester;
mod traffic;
mod trail;
mod unfold;

pub use explore::Control;
pub use interrupts::Interruption;
pub use login::{Login, Logins};
pub use mocks::{MockCall, MockCalls};
pub use probe::Fence;
pub use setup::Setup;
pub use tester::{Ran, Tester};
pub use trail::{Sent, Trace, Trail, Trodden};
