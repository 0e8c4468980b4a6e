//! Finds the element that plain words name, or refuses.
