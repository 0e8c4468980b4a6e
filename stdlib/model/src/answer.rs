//! What a model answered.

use serde_json::Value;
use truetap_vision::PixelRect;

use crate::error::excerpt;
use crate::frame::Frame;
use crate::{Family, ModelError, loose_json, numbers, ui_tars};

#[derive(Clone, Debug)]
pub struct Answer {
    /// Always an object. It has not been checked against the question's schema.
    pub json: Value,
    /// That of the question's last picture.
    pub(crate) frame: Option<Frame>,
}

impl Answer {
    pub(crate) fn read(text: &str, family: Family, frame: Option<Frame>) -> Result<Self, ModelError> {
        if text.trim().is_empty() {
            return Err(ModelError::Empty);
        }
        let is_action = matches!(family, Family::UiTars | Family::UiTars15) && ui_tars::is_action(text);
        Ok(Self { json: if is_action { ui_tars::read(text)? } else { loose_json::read(text)? }, frame })
    }

    /// A box or a point of this answer, in pixels of the question's last picture as it was before resizing.
    pub fn place(&self, value: &Value) -> Result<PixelRect, ModelError> {
        let flawed = |flaw| ModelError::BadBox { written: excerpt(&value.to_string()), flaw };
        let numbers = numbers::in_value(value).ok_or_else(|| flawed("is not made of numbers"))?;
        self.frame.ok_or_else(|| flawed("has no picture to lie in"))?.place(&numbers)
    }
}
