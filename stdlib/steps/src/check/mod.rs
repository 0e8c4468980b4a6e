//! The assertions.

mod baseline;
mod consistent;
mod diff;
mod judge;
mod layout;
mod places;
mod state;
mod words;
