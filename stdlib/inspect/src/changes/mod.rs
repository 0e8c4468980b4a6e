//! How two screens differ, in words.
