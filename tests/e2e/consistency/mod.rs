//! A card against the page that it leads to.
