//! The steps that do something to the app.

mod choices;
mod fields;
mod go;
mod swipe;
mod touch;
