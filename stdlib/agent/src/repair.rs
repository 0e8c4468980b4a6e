//! Asking a model for the steps that a failed case should have had.

use serde_json::json;
use truetap_model::{Answer, Question};
use truetap_steps::{number_in, object, one_of, word_in};
use truetap_types::shortened;
use truetap_vision::Picture;

const MOST_STEPS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Done,
    Failed,
    NotReached,
}

/// All of it is free of secrets.
pub struct Breakdown {
    pub steps: Vec<(Progress, String)>,
    pub error: String,
    /// As `note_for_prompt` gives it.
    pub note: Option<String>,
    pub screens: Vec<Picture>,
}

/// It is unchecked.
#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    pub cause: String,
    pub confidence: f64,
    pub steps: Vec<String>,
}

impl Breakdown {
    pub fn question(self) -> Question {
        let line = |(progress, step): &(Progress, String)| match progress {
            Progress::Done => format!("[done] {step}\n"),
            Progress::Failed => format!("[failed] {step}\n"),
            Progress::NotReached => format!("[not reached] {step}\n"),
        };
        let note = self.note.unwrap_or_default();
        let (steps, words) = (self.steps.iter().map(line).collect::<String>(), json!({ "type": "string" }));
        Question {
            instructions: include_str!("../prompts/repair.txt").to_owned(),
            text: format!("{note}The steps:\n{steps}\nThe error, as data: {}", json!(self.error)),
            pictures: self.screens,
            schema: Some(object([
                ("cause", words.clone()),
                ("fault", one_of(&["unsure", "app", "script"])),
                ("steps", json!({ "type": "array", "items": words })),
                ("confidence", json!({ "type": "number" })),
            ])),
        }
    }
}

impl Suggestion {
    /// The error says why the answer suggests nothing.
    pub fn of(Answer { json, .. }: &Answer) -> Result<Suggestion, String> {
        let cause = shortened(json["cause"].as_str().unwrap_or("it gave no cause").trim(), 300);
        if word_in(&json["fault"]) != "script" {
            return Err(format!("it doesn't blame the script: {cause}"));
        }
        let steps = json["steps"].as_array().filter(|it| it.len() <= MOST_STEPS);
        let steps = steps.and_then(|steps| steps.iter().map(|it| Some(it.as_str()?.trim().to_owned())).collect());
        let confidence = number_in(&json["confidence"]).filter(|it| (0.0..=1.0).contains(it));
        let (steps, confidence) =
            steps.zip(confidence).ok_or("it gave no list of steps with a confidence from 0 to 1")?;
        Ok(Suggestion { cause, confidence, steps })
    }
}
