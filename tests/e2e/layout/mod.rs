//! Layout findings.
