//! The `truetap` binary, against real Chromium.

mod adaptation;
mod browser;
mod commands;
mod consistency;
mod differences;
mod inspect;
mod layout;
mod live;
mod ocr;
mod pixels;
mod taps;
mod targets;
