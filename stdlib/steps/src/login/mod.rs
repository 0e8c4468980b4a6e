//! Logins that one case leaves for another.

mod check;
mod proof;
mod store;

pub use check::Login;
pub use store::Logins;
