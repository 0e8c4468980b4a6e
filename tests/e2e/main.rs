//! The `truetap` binary, against real Chromium.

mod adaptation;
mod browser;
mod commands;
mod healing;
mod live;
mod model;
mod sandbox;
mod sight;
mod targets;
