//! What each step saw, for comparing one site with another.
