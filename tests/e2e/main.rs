//! The `truetap` binary, against real Chromium.

mod browser;
mod commands;
mod targets;
