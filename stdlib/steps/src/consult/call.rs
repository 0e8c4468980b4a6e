//! The one way in which a model is asked, and its call recorded.

use truetap_evidence::{Failure, ModelCall, Reason};
use truetap_model::{Answer, ErrorKind, Exchange, Question};
use truetap_types::shortened;

use super::{Counsel, Thinking};
use crate::Tester;
use crate::failures::Outcome;

const LONGEST_REPLY_KEPT: usize = 8000;

/// An answer, or why the model's reply is none.
pub type Asked = Result<Answer, String>;

impl Counsel {
    /// The failure of a step that needs a model where there is none.
    pub fn lacking(what: &str) -> Failure {
        Failure::new(Reason::NoModel, format!("{what} needs a model, and none is set"))
            .help("set `url` and `name` under [model] in truetap.toml, or TRUETAP_MODEL_URL and TRUETAP_MODEL")
    }
}

/// `None` if nothing was sent. `keep` writes a numbered picture, and returns its path from the run's folder.
pub fn record_of_call(
    exchange: &Exchange,
    (purpose, model): (&str, &str),
    keep: impl Fn(usize, &[u8]) -> Option<String>,
    mask: impl Fn(&str) -> String,
) -> Option<ModelCall> {
    exchange.was_sent.then(|| ModelCall {
        purpose: purpose.to_owned(),
        model: model.to_owned(),
        pictures: exchange.pictures.iter().zip(1..).filter_map(|(png, number)| keep(number, png)).collect(),
        prompt: exchange.prompt.clone(),
        reply: shortened(&mask(&exchange.reply), LONGEST_REPLY_KEPT),
        error: exchange.answer.as_ref().err().map(|error| mask(&error.to_string())),
        duration_ms: exchange.duration.as_millis() as u64,
        input_tokens: exchange.input_tokens,
        output_tokens: exchange.output_tokens,
    })
}

pub(super) fn doubtful(message: impl Into<String>) -> Failure {
    Failure::new(Reason::LowConfidence, message)
}

impl Tester {
    pub fn thinking(&self) -> Thinking {
        self.thinking.clone()
    }

    pub(super) fn counsel(&self) -> Outcome<Counsel> {
        let what = self.log.steps.last().map_or("this", |step| &step.kind);
        Ok(self.setup.counsel.clone().ok_or_else(|| Counsel::lacking(what))?)
    }

    /// Free of secrets and cookies.
    pub fn masked(&self, text: &str) -> String {
        self.log.cookies.mask(&self.setup.secrets.mask(text))
    }

    /// Asks the model. Its pictures must have come from `picture` or the film, which hide secrets.
    pub(super) async fn consult(&mut self, purpose: &str, question: Question) -> Outcome<Asked> {
        let counsel = self.counsel()?;
        self.consult_one(&counsel.model, purpose, question).await
    }

    pub(super) async fn consult_reviewer(&mut self, purpose: &str, question: Question) -> Outcome<Asked> {
        let counsel = self.counsel()?;
        self.consult_one(&counsel.reviewer, purpose, question).await
    }

    async fn consult_one(&mut self, model: &truetap_model::Model, purpose: &str, question: Question) -> Outcome<Asked> {
        let (budget, question) = (self.counsel()?.budget, Question { text: self.masked(&question.text), ..question });
        let waiting = self.thinking.begin();
        let exchange = model.ask(&question, &budget).await;
        drop(waiting);
        self.record_call(model.name(), purpose, exchange)
    }

    /// A model that can't be had stops the step; one that gives no answer leaves that to the caller.
    pub(super) fn record_call(&mut self, model: &str, purpose: &str, exchange: Exchange) -> Outcome<Asked> {
        self.current.deadline += exchange.duration;
        let name = format!("step-{}-call-{}", self.step_index() + 1, self.step().model_calls.len() + 1);
        let keep = |number: usize, png: &[u8]| self.setup.keep(&format!("{name}-{number}.png"), png).ok();
        let call = record_of_call(&exchange, (purpose, model), keep, |text| self.masked(text));
        self.step().model_calls.extend(call);
        let error = match exchange.answer {
            Ok(answer) => return Ok(Ok(answer)),
            Err(error) => error,
        };
        let help = match error.kind() {
            ErrorKind::NoAnswer => return Ok(Err(error.to_string())),
            ErrorKind::Setup => "check [model] in truetap.toml and TRUETAP_MODEL_KEY; `truetap doctor` tries them",
            ErrorKind::Outage => "run it again later, or raise `timeout_ms` or `retries` under [model]",
            ErrorKind::Spent => "raise `case_calls`, `case_tokens`, `run_calls` or `run_tokens` under [model]",
        };
        Err(Failure::new(Reason::NoModel, error.to_string()).help(help).into())
    }

    /// Why an answer is not sure enough of itself, if it isn't.
    pub(super) fn lack_of_confidence(&self, answer: &Answer) -> Option<String> {
        let least = self.setup.counsel.as_ref().map_or(Counsel::LEAST_CONFIDENCE, |it| it.least_confidence);
        match super::number_in(&answer.json["confidence"]).filter(|it| (0.0..=1.0).contains(it)) {
            None => Some("the model gave no confidence from 0 to 1".to_owned()),
            Some(given) => (given < least).then(|| format!("the model's confidence was {given}, under {least}")),
        }
    }
}
