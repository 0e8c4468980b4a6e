//! Finding words and shapes in pixels.

use serde_json::Value;
use truetap_driver::Rect;
use truetap_inspect::Photo;
use truetap_types::Target;

use crate::Tester;
use crate::failures::{Outcome, unsupported};

#[derive(Default)]
pub(crate) struct Sight {}

impl Tester {
    pub(crate) async fn ocr(&mut self, _: Option<&Target>) -> Outcome<Value> {
        Err(unsupported("OCR"))
    }

    /// The lines of words in a photo, with their boxes in points.
    pub(crate) async fn read_photo(&mut self, _: &Photo) -> Outcome<Vec<(String, Rect)>> {
        Err(unsupported("OCR"))
    }
}
