//! The screens that a script holds on to.

use std::sync::Arc;

use serde_json::{Value, json};
use truetap_driver::{Area, Layout, Rect};
use truetap_evidence::Failure;
use truetap_inspect::View;
use truetap_types::Target;

use crate::Tester;
use crate::failures::Outcome;
use crate::pictures::decode;

const MOST_CAPTURES: usize = 200;

/// A view, kept small.
pub(crate) struct Capture {
    png: Vec<u8>,
    rect: Rect,
    layout: Arc<Layout>,
}

impl Tester {
    /// With carets and animations stilled.
    pub(crate) async fn view(&mut self, area: Area) -> Outcome<View> {
        let photo = self.picture(area, true).await?;
        Ok(View { photo, layout: Arc::new(self.survey().await?) })
    }

    pub(crate) async fn capture(&mut self, target: Option<&Target>) -> Outcome<Value> {
        if self.captures.len() >= MOST_CAPTURES {
            return Err(Failure::script(format!("a case may keep {MOST_CAPTURES} captures at most")).into());
        }
        self.settle_briefly().await?;
        let area = match target {
            Some(target) => self.area_of(target).await?,
            None => Area::Viewport,
        };
        let View { photo, layout } = self.view(area).await?;
        self.captures.push(Capture { png: photo.picture.to_png(), rect: photo.rect, layout });
        Ok(json!({ "capture": self.captures.len() - 1, "box": photo.rect }))
    }

    pub(crate) fn captured(&self, number: usize) -> Outcome<View> {
        let capture = self.captures.get(number).ok_or_else(|| Failure::script("that is no capture of this case"))?;
        Ok(View { photo: decode(&capture.png, capture.rect)?, layout: capture.layout.clone() })
    }
}
