//! The client, against scripted endpoints on this machine.

mod boxes;
mod budgets;
mod computer;
mod families;
mod faults;
mod replies;
mod schemas;
mod scripted;
mod settings;
