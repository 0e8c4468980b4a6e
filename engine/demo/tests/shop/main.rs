//! The shop, as a client meets it over HTTP.

mod accounts;
mod cart;
mod client;
mod orders;
mod products;
mod site;
