//! Dead taps, judged from pixels.
