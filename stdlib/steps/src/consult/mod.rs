//! Asking a vision model, and believing it only as far as it can be checked.

mod briefing;
mod call;
mod candidates;
mod claim;
mod counsel;
mod notes;
mod query;
mod recall;
mod review;
mod rules;
mod schema;
mod shape;
mod target;
mod thought;

pub use briefing::Briefing;
pub use call::{Asked, record_of_call};
pub use claim::Ruling;
pub use counsel::{Counsel, Thinking};
pub use notes::note_for_prompt;
pub(crate) use recall::Answered;
pub use schema::{number_in, object, one_of, word_in};
pub use shape::schema_of_shape;
pub use target::where_is;
pub use thought::{Offered, Outlook};

/// What a Tester keeps of its model's answers.
#[derive(Default)]
pub(crate) struct Consultation {
    /// For the running step.
    pub answers: Vec<Answered>,
    /// Digests of the screens that the running step has asked about, each with its target.
    pub screens: Vec<u64>,
    /// Why the running step's last answer was not taken.
    pub refusal: Option<String>,
    /// The note for each page that one has been looked for.
    notes: std::collections::HashMap<Vec<String>, Option<String>>,
    /// The page and goal of each `act` so far.
    acts: Vec<(String, String)>,
    /// Steps are an agent's, whose targets are neither remembered, healed nor asked about.
    pub is_acting: bool,
}

impl Consultation {
    pub fn begin_step(&mut self) {
        (self.answers, self.screens, self.refusal) = Default::default();
    }
}
