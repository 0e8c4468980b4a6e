//! The assertions.

mod baseline;
mod diff;
mod judge;
mod places;
mod state;
mod words;
