//! Truetap's recordings: HAR files, and the answer that one gives to a request.

mod conversation;
mod entry;
mod error;
mod har;
mod heartbeats;
mod matching;
mod player;
mod privacy;
mod progress;
mod replacer;
mod served;
mod serving;
mod start;
mod swaps;
mod tape;

pub use conversation::{Conversation, Cue};
pub use entry::{Entry, Making, Outcome, Recording, Said};
pub use error::RecordingError;
pub use har::{MAX_ENTRIES, MAX_RECORDING_BYTES};
pub use matching::{Miss, is_graphql_query};
pub use player::{Answer, Player, Staging};
pub use privacy::Known;
pub use start::Start;
pub use tape::Tape;

/// The number in a recording and in its side file. Later ones are refused.
pub const FORMAT: u32 = 1;

/// The time in milliseconds since 1970.
pub fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
