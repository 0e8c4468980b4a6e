//! The record of a Truetap case, and the verdict drawn from it.

mod record;
mod verdict;

pub use record::{
    CaseRecord, ConsoleRecord, DiffRecord, Excerpt, FrameRecord, MockRecord, RequestRecord, Served, StepRecord,
};
pub use verdict::{Reason, Verdict};
