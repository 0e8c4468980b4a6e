//! `inspect` and `assert_layout`.

use serde_json::Value;
use truetap_types::LayoutOptions;

use super::judge::Held;
use crate::Tester;
use crate::failures::{Outcome, unsupported};

impl Tester {
    pub(crate) async fn inspect(&mut self, _: &LayoutOptions) -> Outcome<Value> {
        Err(unsupported("layout"))
    }

    pub(super) async fn assert_layout(&mut self, _: &LayoutOptions) -> Outcome<Held> {
        Err(unsupported("layout"))
    }
}
