//! One way in which a mock differs from the real reply, in words.

use std::fmt;

use super::path::Path;
use super::real::Kind;

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    Added { at: Path, is_redacted: bool },
    Removed(Path),
    Moved { from: Path, to: Path, is_guess: bool },
    Converted(Path, Kind),
    Inconvertible(Path, Kind),
    Unrelated(Path),
    Undecided(Path),
}

impl Change {
    /// Whether that part was left as it is, for a person to decide.
    pub fn is_doubt(&self) -> bool {
        matches!(self, Change::Inconvertible(..) | Change::Unrelated(_) | Change::Undecided(_))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Change::Added { at, is_redacted: false } => write!(formatter, "{at} is new"),
            Change::Added { at, .. } => write!(formatter, "{at} is new, with a placeholder for what may be secret"),
            Change::Removed(at) => write!(formatter, "{at} is no longer sent"),
            Change::Moved { from, to, .. } if from.0.is_empty() => write!(formatter, "the reply is now within {to}"),
            Change::Moved { from, to, is_guess: false } => write!(formatter, "{from} is now {to}"),
            Change::Moved { from, to, .. } => write!(formatter, "{from} seems to be {to} now (a guess)"),
            Change::Converted(at, kind) => write!(formatter, "{at} is now {kind}"),
            Change::Inconvertible(at, kind) => {
                write!(formatter, "{at} is now {kind}, which the mock's value can't be turned into")
            }
            Change::Unrelated(at) => write!(formatter, "{at} has no field in common with the server's"),
            Change::Undecided(at) => write!(formatter, "{at} has moved, and several fields could be it"),
        }
    }
}
