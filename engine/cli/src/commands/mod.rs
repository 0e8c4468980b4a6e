//! One file for each command.

mod calibrate;
mod completions;
mod demo;
mod diff;
mod doctor;
mod eval;
mod eyesight;
mod heal;
mod init;
mod inspect;
mod knowledge;
mod lint;
mod list;
mod ocr;
mod rejudge;
mod report;
mod run;
mod sentence;
mod watch;

pub use calibrate::{Calibrate, calibrate};
pub use completions::completions;
pub use demo::{Demo, demo};
pub use diff::{Diff, diff};
pub use doctor::doctor;
pub use eval::{Eval, eval};
pub use heal::{Heal, heal};
pub use init::init;
pub use inspect::{Inspect, inspect};
pub use knowledge::{Knowledge, knowledge};
pub use lint::lint;
pub use list::list;
pub use ocr::{Ocr, ocr};
pub use rejudge::{Rejudge, rejudge};
pub use report::report;
pub use run::run;
pub use sentence::{Do, sentence};
