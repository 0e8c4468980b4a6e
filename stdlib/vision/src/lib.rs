//! Truetap's pixel comparisons.
