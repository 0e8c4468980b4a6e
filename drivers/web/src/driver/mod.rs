//! The Driver trait and its capabilities, over one browser context.

mod capabilities;
mod gestures;
mod keys;
mod navigate;
mod observe;
mod pointer;
mod reach;
mod screenshot;
mod storage;
mod survey;
mod web_driver;

pub use web_driver::WebDriver;
