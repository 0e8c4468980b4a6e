//! What the end-to-end tests share: a site to test, and a project to run the `truetap` binary in.

mod project;
mod site;
mod suite;

pub use project::{Outcome, Project, binary};
pub use site::Site;
pub use suite::check_suite;
