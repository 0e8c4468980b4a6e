//! `act`: a model chooses steps, and a Tester runs them. Also the model's repair of a script.

mod act;
mod blanks;
mod choice;
mod computer;
mod hands;
mod journal;
mod prompt;
mod repair;
mod rounds;

pub use act::act;
pub use hands::{Hands, ReadyMoves, STORED_CALLS};
pub use repair::{Breakdown, Progress, Suggestion};
