//! Finding words and shapes in pixels.

use serde_json::Value;
use truetap_driver::Rect;
use truetap_evidence::{Failure, Reason};
use truetap_inspect::Photo;
use truetap_ocr::{OcrError, Reader};
use truetap_types::Target;

use crate::Tester;
use crate::failures::{Outcome, Stop, unsupported};

#[derive(Default)]
pub(crate) struct Sight {}

impl From<OcrError> for Stop {
    fn from(error: OcrError) -> Stop {
        Failure { help: error.remedy(), ..Failure::new(Reason::Precondition, error.to_string()) }.into()
    }
}

impl Tester {
    pub(crate) async fn ocr(&mut self, _: Option<&Target>) -> Outcome<Value> {
        Err(unsupported("OCR"))
    }

    /// The lines of words in a photo, with their boxes in points.
    pub(crate) async fn read_photo(&mut self, photo: &Photo) -> Outcome<Vec<(String, Rect)>> {
        let (reader, copy) = (Reader::shared().await?, photo.clone());
        let reading = tokio::task::spawn_blocking(move || reader.read(&copy.picture, copy.scale()));
        let lines = reading.await.map_err(|error| OcrError::Model(error.to_string()))??;
        Ok(lines.iter().map(|line| (self.setup.secrets.mask(&line.text), photo.points_of(line.rect))).collect())
    }
}
