//! Loads a Truetap project and runs its cases.
