//! Layout faults.
