//! Judges what a tap did to the screen.
