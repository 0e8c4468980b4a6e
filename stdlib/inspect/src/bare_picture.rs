//! The faults that show in a picture with no tree.
