//! The second opinion: statements are judged afresh, among others whose truth is known.

use std::hash::{BuildHasher, RandomState};

use truetap_locate::Phrase;
use truetap_model::Question;

use super::{Briefing, object, one_of, word_in};
use crate::Tester;
use crate::failures::Outcome;

const INSTRUCTIONS: &str = include_str!("../../prompts/review.txt");
/// Words that an app could well show, so that only looking tells that it doesn't.
const DECOYS: [&str; 6] = [
    "Your voucher has been sent",
    "Welcome back, Marguerite",
    "Delivery on Thursday is confirmed",
    "3 drafts were restored",
    "Membership renewed until March",
    "Thank you for your rating",
];

/// In an order that nothing could have learned.
pub(super) fn shuffled<T>(things: impl IntoIterator<Item = T>) -> Vec<T> {
    let (state, mut things) = (RandomState::new(), things.into_iter().enumerate().collect::<Vec<_>>());
    things.sort_by_key(|(place, _)| state.hash_one(place));
    things.into_iter().map(|(_, thing)| thing).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Asked(usize),
    /// The denial of the first that is asked.
    Denial,
    Known(bool),
}

fn with_controls(statements: &[String], briefing: &Briefing) -> Vec<(Part, String)> {
    let shows = |words: &str| format!("The page has the words {}.", serde_json::Value::from(words));
    let is_absent = |words: &&str| !briefing.lines.iter().any(|line| Phrase::new(words).is_in(line));
    let is_plain = |line: &&String| (4..=40).contains(&line.chars().count()) && !line.contains('*');
    let controls = [
        statements.first().map(|first| (Part::Denial, format!("The following is not so: {first}"))),
        shuffled(DECOYS).into_iter().find(is_absent).map(|words| (Part::Known(false), shows(words))),
        briefing.lines.iter().take(20).find(is_plain).map(|words| (Part::Known(true), shows(words))),
    ];
    let asked = statements.iter().enumerate().map(|(place, it)| (Part::Asked(place), it.clone()));
    shuffled(asked.chain(controls.into_iter().flatten()))
}

impl Tester {
    /// What the reviewer makes of each statement, with `None` for unsure; or why its word is worth nothing.
    pub(super) async fn review(
        &mut self,
        statements: &[String],
        briefing: &Briefing,
    ) -> Outcome<Result<Vec<Option<bool>>, String>> {
        let all = with_controls(statements, briefing);
        let listed: String = all.iter().zip(1..).map(|((_, text), number)| format!("{number}. {text}\n")).collect();
        let question = Question {
            instructions: INSTRUCTIONS.to_owned(),
            text: format!("{}\n\nStatements:\n{listed}", briefing.text()),
            pictures: briefing.pictures(),
            schema: Some(object((1..=all.len()).map(|it| (it.to_string(), one_of(&["true", "false", "unsure"]))))),
        };
        let answer = match self.consult_reviewer("review", question).await? {
            Ok(answer) => answer,
            Err(why) => return Ok(Err(format!("the second review gave no answer: {why}"))),
        };
        let verdict_on = |part: Part| {
            let place = all.iter().position(|(it, _)| *it == part)?;
            Some(word_in(&answer.json[(place + 1).to_string()]).parse::<bool>().ok())
        };
        let verdicts: Vec<_> = (0..statements.len()).map(|place| verdict_on(Part::Asked(place)).flatten()).collect();
        let denial = verdict_on(Part::Denial).flatten();
        Ok(match () {
            () if verdict_on(Part::Known(false)).is_some_and(|it| it != Some(false)) => {
                Err("the second review did not deny a statement that is known to be false".to_owned())
            }
            () if verdict_on(Part::Known(true)).is_some_and(|it| it != Some(true)) => {
                Err("the second review did not affirm a statement that is known to be true".to_owned())
            }
            () if verdicts.first().is_some_and(|first| first.is_some() && denial != first.map(|it| !it)) => {
                Err("the second review contradicted itself".to_owned())
            }
            () => Ok(verdicts),
        })
    }

    /// Why the reviewer doesn't bear out that a statement is true, or that it is false; `None` if it does.
    pub(super) async fn dissent(&mut self, statement: &str, is_true: bool, on: &Briefing) -> Outcome<Option<String>> {
        Ok(match self.review(&[statement.to_owned()], on).await?.map(|verdicts| verdicts[0]) {
            Ok(Some(verdict)) if verdict == is_true => None,
            Ok(Some(_)) => Some("the second review disagreed".to_owned()),
            Ok(None) => Some("the second review was unsure".to_owned()),
            Err(why) => Some(why),
        })
    }
}
