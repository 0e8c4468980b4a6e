//! `assert_consistent`.

use super::judge::Held;
use crate::Tester;
use crate::failures::{Outcome, unsupported};

impl Tester {
    pub(super) async fn assert_consistent(&mut self, _: usize) -> Outcome<Held> {
        Err(unsupported("template matching"))
    }
}
