//! A question, and its words as they are sent.

use serde_json::Value;
use truetap_vision::Picture;

use crate::frame::{Frame, Scale};
use crate::schema;
use crate::sizing::SentPicture;

#[derive(Clone, Debug, Default)]
pub struct Question {
    /// The system message. `{box_form}` in it becomes a sentence on how this model is to write a box.
    pub instructions: String,
    pub text: String,
    /// Boxes are read against the last.
    pub pictures: Vec<Picture>,
    /// Its properties are sent in the order of its `required`.
    pub schema: Option<Value>,
}

pub(crate) struct Prompt<'a> {
    pub instructions: String,
    pub text: &'a str,
    pub pictures: &'a [SentPicture],
    /// For the server to enforce.
    pub schema: Option<&'a Value>,
}

impl<'a> Prompt<'a> {
    pub fn new(instructions: &str, text: &'a str, pictures: &'a [SentPicture], schema: Option<&'a Value>) -> Self {
        let box_form = pictures.last().map(|picture| box_form(picture.frame)).unwrap_or_default();
        Self { instructions: instructions.replace("{box_form}", &box_form), text, pictures, schema }
    }

    pub fn move_schema_into_instructions(&mut self) {
        if let Some(schema) = self.schema.take() {
            let demand = include_str!("../prompts/schema.txt").trim_end().replace("{schema}", &schema::to_json(schema));
            self.instructions = paragraphs(&self.instructions, &demand);
        }
    }

    pub fn words(&self) -> String {
        paragraphs(&self.instructions, self.text)
    }
}

fn paragraphs(first: &str, second: &str) -> String {
    let gap = if first.is_empty() || second.is_empty() { "" } else { "\n\n" };
    format!("{first}{gap}{second}")
}

fn box_form(frame: Frame) -> String {
    let sentence = match frame.scale {
        Scale::Pixels => include_str!("../prompts/box_in_pixels.txt"),
        Scale::Thousandths => include_str!("../prompts/box_in_thousandths.txt"),
        Scale::ThousandthsYFirst => include_str!("../prompts/box_in_thousandths_y_first.txt"),
    };
    sentence.trim_end().replace("{width}", &frame.sent.0.to_string()).replace("{height}", &frame.sent.1.to_string())
}
