//! One file for each command.

mod completions;
mod demo;
mod diff;
mod doctor;
mod init;
mod lint;
mod list;
mod report;
mod run;
mod watch;

pub use completions::completions;
pub use demo::demo;
pub use diff::diff;
pub use doctor::doctor;
pub use init::init;
pub use lint::lint;
pub use list::list;
pub use report::report;
pub use run::run;
