//! Mistakes that can be found without a device.

mod calls;
mod names;
mod remark;
mod script;

pub use remark::Remark;
