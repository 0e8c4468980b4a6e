//! Writing to a terminal that may have been closed, and how a command ends.

use std::io::Write;

use truetap_report::{ExitStatus, render_problem};
use truetap_runner::Problem;

pub struct Problems(pub Vec<Problem>);

pub type Outcome = Result<ExitStatus, Problems>;

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Problems {
        Problems(vec![problem])
    }
}

pub fn say(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

pub fn warn(line: &str) {
    let _ = writeln!(std::io::stderr(), "warning: {}", truetap_report::printable(line));
}

pub fn complain(problem: &Problem) {
    let drawn = render_problem(&problem.title, &problem.message, problem.help.as_deref(), problem.excerpt.as_deref());
    let _ = write!(std::io::stderr(), "{drawn}");
}

/// Turns any error into a problem with this title.
pub fn failing<E: ToString>(title: impl Into<String>) -> impl FnOnce(E) -> Problem {
    move |error| Problem::new(title, error)
}
