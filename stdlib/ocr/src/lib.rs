//! Reads the words in a picture.
