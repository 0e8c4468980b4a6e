//! The record of a Truetap case, and the verdict drawn from it.

mod log;
mod record;
mod secrets;
mod verdict;

pub use log::{CaseLog, Failure};
pub use record::{
    AgainstRecord, CaseRecord, ConsoleRecord, DiffRecord, Excerpt, FrameRecord, HistogramMeasures, MockRecord,
    ReplayRecord, RequestRecord, Served, StepRecord, TapRecord, TileRecord,
};
pub use secrets::{Secrets, spellings};
pub use verdict::{Reason, Verdict};
