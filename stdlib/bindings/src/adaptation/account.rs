//! An account. Keys that Truetap has no use for are the team's own.

use serde_json::{Map, Value};

use crate::arguments::{Options, Parsed};

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Account {
    pub name: String,
    /// The states that a test may need of it.
    pub has: Vec<String>,
    /// It serves one case at a time.
    pub exclusive: bool,
    pub reuse_login: bool,
}

impl Account {
    pub(crate) const KEYS: [&str; 3] = ["has", "exclusive", "reuse_login"];

    pub(crate) fn parse(name: &str, details: Map<String, Value>) -> Parsed<Account> {
        let mut keys = Options::new(details);
        Ok(Account {
            name: name.to_owned(),
            has: keys.take("has")?.unwrap_or_default(),
            exclusive: keys.flag("exclusive")?,
            reuse_login: keys.take("reuse_login")?.unwrap_or(true),
        })
    }
}
