//! What `adapt/` declares, as far as it can be known with no device.

mod account;
mod catalog;
mod persona;
mod region;

pub use account::Account;
pub(crate) use catalog::{Catalog, Origin};
pub use persona::Persona;
pub use region::Region;
