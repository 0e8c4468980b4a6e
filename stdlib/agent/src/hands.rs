//! What an agent needs of whoever runs the script.

use truetap_evidence::Failure;
use truetap_steps::Tester;

pub(crate) type Outcome<T> = Result<T, Box<Failure>>;

/// All that an agent may call. The last three are adaptation's.
pub const STORED_CALLS: [&str; 18] = [
    "tap",
    "double_tap",
    "hover",
    "drag",
    "fill",
    "choose",
    "tick",
    "untick",
    "type_text",
    "press",
    "swipe",
    "back",
    "close_tab",
    "wait",
    "assert",
    "go_to",
    "sign_in",
    "enter_region",
];

/// The names that adaptation has declared and that can be used now.
#[derive(Debug, Clone, Default)]
pub struct ReadyMoves {
    pub entries: Vec<String>,
    pub accounts: Vec<String>,
    pub regions: Vec<String>,
}

pub trait Hands {
    fn with_tester<T>(&self, work: impl AsyncFnOnce(&mut Tester) -> Outcome<T>) -> Outcome<T>;

    /// Runs one of `STORED_CALLS` as a script would write it, with each text among its arguments put through `fill_in`.
    fn perform(&self, call: &str, fill_in: &dyn Fn(&str) -> String) -> Outcome<()>;

    /// Lets the script go on after a failure that the Tester has forgiven.
    fn resume(&self);

    fn ready_moves(&self) -> ReadyMoves;

    /// The groups that its steps are in.
    fn groups(&self) -> Vec<String>;
}
