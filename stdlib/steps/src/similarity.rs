//! `similarity`.

use serde_json::Value;

use crate::Tester;
use crate::failures::{Outcome, unsupported};

impl Tester {
    pub(crate) fn similarity(&mut self, _: [usize; 2]) -> Outcome<Value> {
        Err(unsupported("histograms"))
    }
}
