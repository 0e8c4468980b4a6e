//! Targets against declared screens, with no browser.

mod labels;
mod phrases;
mod ranking;
mod rows;
mod screens;
