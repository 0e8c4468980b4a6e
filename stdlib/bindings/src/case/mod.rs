//! Running scripts on a device, on the thread that calls: a whole case, or line by line.

mod acting;
mod adapting;
mod host;
mod interrupts;
mod login;
mod printed;
mod replaying;
mod run;
mod session;
mod stage;
mod typed;

pub use host::Limits;
pub use run::{Attempt, Ended, run_case};
pub use session::{Evaluated, Memory, Session};
pub use stage::Casting;
pub use typed::{as_statement, is_complete};
