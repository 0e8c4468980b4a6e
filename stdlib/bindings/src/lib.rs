//! Truetap's primitives as Rhai functions.
