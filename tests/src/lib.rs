//! Truetap's end-to-end tests.
