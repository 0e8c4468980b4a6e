//! Diffs that explain, and `--against`.
