//! Comparing an old site with a new one.
