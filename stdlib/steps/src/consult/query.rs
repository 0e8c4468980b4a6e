//! `query` and `generate`.

use serde_json::{Value, json};
use truetap_model::Question;
use truetap_types::shortened;

use super::call::doubtful;
use super::schema::{number, text};
use super::shape::fitted;
use super::{object, one_of, word_in};
use crate::Tester;
use crate::failures::{Outcome, quote};

const LONGEST_GENERATED: usize = 5000;
/// Enough to tell the page's language by.
const LINES_OF_A_SAMPLE: usize = 30;

impl Tester {
    /// A script may assert what this returns, so it is reviewed as a claim is.
    pub(crate) async fn query(&mut self, what: &str, schema: &Value) -> Outcome<Value> {
        self.counsel()?;
        let briefing = self.briefing().await?;
        let question = Question {
            instructions: include_str!("../../prompts/query.txt").to_owned(),
            text: format!("{}\n\nThe shape of the value, as a JSON schema: {schema}\nRead: {what}", briefing.text()),
            pictures: briefing.pictures(),
            schema: Some(object([
                ("found", one_of(&["yes", "no"])),
                ("value", schema.clone()),
                ("confidence", number()),
            ])),
        };
        let unread = |why: String| doubtful(format!("{} could not be read: {why}", quote(what)));
        let answer = self.consult("query", question).await?.map_err(unread)?;
        let objection = match word_in(&answer.json["found"]).as_str() {
            "yes" => self.lack_of_confidence(&answer),
            _ => Some("the model did not find it".to_owned()),
        };
        objection.map_or(Ok(()), |why| Err(unread(why)))?;
        let value = fitted(&answer.json["value"], schema);
        let value = value.ok_or_else(|| unread("the model's answer has another shape".to_owned()))?;
        let (statement, shown) =
            (format!("The right answer to {} is {value}.", json!(what)), shortened(&value.to_string(), 300));
        if let Some(why) = self.dissent(&statement, true, &briefing).await? {
            return Err(unread(format!("the model read {shown}, but {why}")).into());
        }
        (self.step().message, self.step().resolved_by) = (Some(shown), Some("model".to_owned()));
        Ok(value)
    }

    pub(crate) async fn generate(&mut self, what: &str) -> Outcome<Value> {
        self.counsel()?;
        self.settle_briefly().await?;
        let lines = self.screen.lines().into_iter().take(LINES_OF_A_SAMPLE);
        let words: Vec<String> = lines.map(|line| shortened(&self.masked(&line.text), 80)).collect();
        let page = json!({ "locale": self.profile.locale, "words": words });
        let question = Question {
            instructions: include_str!("../../prompts/generate.txt").to_owned(),
            text: format!("The page, as data: {page}\n\nMake up: {what}"),
            pictures: Vec::new(),
            schema: Some(object([("value", text())])),
        };
        let unmade = |why: String| doubtful(format!("{} was not generated: {why}", quote(what)));
        let answer = self.consult("generate", question).await?.map_err(unmade)?;
        let value = fitted(&answer.json["value"], &text()).and_then(|it| Some(it.as_str()?.trim().to_owned()));
        let value = value.filter(|it| (1..=LONGEST_GENERATED).contains(&it.chars().count()));
        let value =
            value.ok_or_else(|| unmade(format!("the model gave no text of 1 to {LONGEST_GENERATED} characters")))?;
        (self.step().message, self.step().resolved_by) = (Some(quote(&value)), Some("model".to_owned()));
        Ok(value.into())
    }
}
