//! Reads the words in a picture, in English, Chinese and Japanese, with PP-OCRv6 small.
//!
//! `bands` cuts a picture down to the parts that have something in them, `detect` finds the boxes of its lines, and
//! `recognise` reads each box.

mod bands;
mod detect;
mod error;
mod fetch;
mod gaps;
mod line;
mod memo;
mod network;
mod reader;
mod recognise;
mod weights;

pub use error::OcrError;
pub use line::{Character, Line};
pub use reader::Reader;
pub use weights::Weights;
