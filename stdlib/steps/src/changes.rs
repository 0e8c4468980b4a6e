//! `changes`.

use serde_json::Value;

use crate::Tester;
use crate::failures::{Outcome, unsupported};

impl Tester {
    pub(crate) fn changes(&mut self, _: [usize; 2]) -> Outcome<Value> {
        Err(unsupported("comparison of layouts"))
    }
}
