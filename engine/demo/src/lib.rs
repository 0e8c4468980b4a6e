//! Truetap's demo shop and its example project.
