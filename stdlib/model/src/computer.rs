//! OpenAI's computer-use loop. The server keeps the conversation, so each call sends only the newest screen.

use std::time::Instant;

use serde_json::{Value, json};
use truetap_vision::Picture;

use crate::error::excerpt;
use crate::exchange::Reply;
use crate::frame::Frame;
use crate::prompt::Prompt;
use crate::responses::{self, is_preview, items, user_message};
use crate::sizing::SentPicture;
use crate::{Answer, Budget, Exchange, Family, Model, ModelError, Move};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    Moves(Vec<Move>),
    /// The model's last words, which may as well say that it gave up.
    Finished(String),
    /// What the vendor's safety checks say. They are never acknowledged, and the moves behind them are withheld.
    NeedsConsent(String),
}

#[derive(Debug)]
pub struct Computer {
    model: Model,
    instructions: String,
    goal: String,
    previous: Option<Previous>,
}

/// The last response that was taken up. One that failed or needed consent is left behind.
#[derive(Debug)]
struct Previous {
    id: String,
    call_ids: Vec<String>,
}

impl Computer {
    pub(crate) fn new(model: Model, instructions: String, goal: String) -> Self {
        Self { model, instructions, goal, previous: None }
    }

    /// There is a turn exactly when the exchange has an answer.
    pub async fn next(&mut self, screen: &Picture, note: Option<String>, budget: &Budget) -> (Exchange, Option<Turn>) {
        if let Err(error) = budget.reserve_call() {
            return (Exchange::unsent(error), None);
        }
        let started = Instant::now();
        let pictures = SentPicture::prepare_all(vec![screen.clone()], Family::ComputerUse).await;
        // The tool is reported to refuse a second picture in a message, so a model that is sent back to work must look.
        let has_finished = self.previous.as_ref().is_some_and(|previous| previous.call_ids.is_empty());
        let shown = if has_finished { &[] } else { &pictures[..] };
        let goal = (self.previous.is_none() || (has_finished && note.is_none())).then(|| self.goal.clone());
        let text = goal.into_iter().chain(note).collect::<Vec<_>>().join("\n\n");
        let prompt = Prompt::new(&self.instructions, &text, shown, None);
        let frame = pictures[0].frame;
        let (reply, turn) =
            match self.model.transport.post(responses::ROUTE, &self.request(&prompt, &pictures[0])).await {
                Ok(body) => self.take_up(&body, frame),
                Err(failure) => {
                    let error = failure.error.clone();
                    (Reply::from(failure), Err(error))
                }
            };
        let answer = turn.clone().map(|_| Answer { json: json!({}), frame: Some(frame) });
        (self.model.settle(&prompt, reply, answer, started, budget), turn.ok())
    }

    fn request(&self, prompt: &Prompt<'_>, screen: &SentPicture) -> Value {
        let endpoint = &self.model.transport.endpoint;
        let mut request = responses::request(endpoint, prompt);
        let mut screenshot = json!({"type": "computer_screenshot", "image_url": screen.data_url()});
        if is_preview(endpoint) {
            let (width, height) = screen.frame.sent;
            request["tools"] = json!([{
                "type": "computer_use_preview",
                "display_width": width,
                "display_height": height,
                "environment": "browser",
            }]);
        } else {
            request["tools"] = json!([{"type": "computer"}]);
            screenshot["detail"] = "original".into();
        }
        let Some(previous) = &self.previous else { return request };
        request["previous_response_id"] = previous.id.as_str().into();
        if !previous.call_ids.is_empty() {
            let output = |id| json!({"type": "computer_call_output", "call_id": id, "output": screenshot});
            let note = (!prompt.text.is_empty()).then(|| user_message(endpoint, prompt.text, &[]));
            request["input"] = previous.call_ids.iter().map(output).chain(note).collect();
        }
        request
    }

    fn take_up(&mut self, body: &Value, frame: Frame) -> (Reply, Result<Turn, ModelError>) {
        let mut reply = responses::read(body);
        let calls: Vec<_> = items(&body["output"], "computer_call").collect();
        let turn = reply.flaw.clone().map_or_else(|| read_turn(&calls, &reply.text, frame), Err).and_then(|turn| {
            if !matches!(turn, Turn::NeedsConsent(_)) {
                let id = |id: &Value| id.as_str().map(str::to_owned).ok_or(ModelError::NotCompatible);
                let call_ids = calls.iter().map(|call| id(&call["call_id"])).collect::<Result<_, _>>()?;
                self.previous = Some(Previous { id: id(&body["id"])?, call_ids });
            }
            Ok(turn)
        });
        // For the record, the actions are what the model said.
        for action in calls.into_iter().flat_map(actions_of) {
            reply.text += &format!("{}{action}", if reply.text.is_empty() { "" } else { "\n" });
        }
        (reply, turn)
    }
}

fn read_turn(calls: &[&Value], text: &str, frame: Frame) -> Result<Turn, ModelError> {
    if calls.is_empty() {
        return if text.trim().is_empty() { Err(ModelError::Empty) } else { Ok(Turn::Finished(text.to_owned())) };
    }
    let checks = calls.iter().filter_map(|call| call["pending_safety_checks"].as_array()).flatten();
    let warnings: Vec<_> = checks
        .map(|check| check["message"].as_str().or(check["code"].as_str()).map_or_else(|| check.to_string(), excerpt))
        .collect();
    if !warnings.is_empty() {
        return Ok(Turn::NeedsConsent(warnings.join("; ")));
    }
    let actions = calls.iter().flat_map(|call| actions_of(call));
    actions.map(|action| Move::read(action, frame)).collect::<Result<_, _>>().map(Turn::Moves)
}

fn actions_of(call: &Value) -> &[Value] {
    match call["actions"].as_array() {
        Some(actions) if !actions.is_empty() => actions,
        _ => std::slice::from_ref(&call["action"]),
    }
}
