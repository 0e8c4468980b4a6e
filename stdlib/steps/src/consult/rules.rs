//! Rules in plain words, for `assert_layout` and `inspect`.

use truetap_evidence::Failure;
use truetap_inspect::Photo;
use truetap_model::Question;
use truetap_types::{Finding, FindingKind, did_you_mean};

use super::claim::reason_in;
use super::schema::{corners, text};
use super::{Counsel, object, one_of, word_in};
use crate::Tester;
use crate::failures::{Outcome, quote};

const INSTRUCTIONS: &str = include_str!("../../prompts/rules.txt");
const DEFAULT_RULES: &str = include_str!("../../prompts/default-rules.txt");
const MOST_RULES: usize = 40;

impl Counsel {
    /// Each of `given` is a rule, or the name of a set of them.
    fn rules(&self, given: &[String]) -> Result<Vec<String>, String> {
        let mut rules: Vec<String> = Vec::new();
        for entry in given.iter().map(|it| it.trim()) {
            match self.rule_sets.iter().find(|(name, _)| name.eq_ignore_ascii_case(entry)) {
                Some((_, set)) => rules.extend(set.iter().cloned()),
                None if entry.eq_ignore_ascii_case("default") => rules.extend(DEFAULT_RULES.lines().map(str::to_owned)),
                None if entry.is_ascii() && !entry.contains(' ') => {
                    let names: Vec<&str> = self.rule_sets.keys().map(String::as_str).chain(["default"]).collect();
                    return Err(format!("no set of rules is named {entry:?}; {}", did_you_mean(entry, &names)));
                }
                None => rules.push(entry.to_owned()),
            }
        }
        match rules.len() {
            0..=MOST_RULES => Ok(rules),
            many => Err(format!("there are {many} rules, and one check is limited to {MOST_RULES}")),
        }
    }
}

impl Tester {
    fn rule_finding(
        &mut self,
        message: String,
        photo: &Photo,
        place: Option<truetap_driver::Rect>,
    ) -> Outcome<Finding> {
        self.pictures_of_findings += 1;
        let kind = format!("rule-{}", self.pictures_of_findings);
        let picture = place.map(|place| self.keep_picture(&kind, &photo.marked(place))).transpose()?;
        let step = Some(self.step_index());
        Ok(Finding { rect: place, picture, step, ..Finding::new(FindingKind::Rule, message) })
    }

    /// The rules that two reviews find broken. One that they don't settle leaves the case in doubt.
    pub(crate) async fn broken_rules(&mut self, given: &[String]) -> Outcome<Vec<Finding>> {
        let rules = self.counsel()?.rules(given).map_err(Failure::script)?;
        let briefing = super::Briefing { earlier: Vec::new(), passing_lines: Vec::new(), ..self.briefing().await? };
        let verdict = one_of(&["kept", "broken", "unsure"]);
        let of_one = object([("reason", text()), ("verdict", verdict), ("text", text()), ("box", corners())]);
        let listed: String = rules.iter().zip(1..).map(|(rule, number)| format!("{number}. {rule}\n")).collect();
        let question = Question {
            instructions: INSTRUCTIONS.to_owned(),
            text: format!("{}\n\nRules:\n{listed}", briefing.text()),
            pictures: briefing.pictures(),
            schema: Some(object((1..=rules.len()).map(|number| (number.to_string(), of_one.clone())))),
        };
        let statements: Vec<_> =
            rules.iter().map(|rule| format!("The screen keeps the rule {}.", quote(rule))).collect();
        let reviewed = match self.consult("rules", question).await? {
            Ok(answer) => self.review(&statements, &briefing).await?.map(|verdicts| (answer, verdicts)),
            Err(why) => Err(why),
        };
        let Ok((answer, verdicts)) = reviewed.map_err(|why| self.doubt_step(format!("the rules are in doubt: {why}")))
        else {
            return Ok(Vec::new());
        };
        let mut findings = Vec::new();
        for ((rule, second), number) in rules.iter().zip(verdicts).zip(1..) {
            let first = &answer.json[number.to_string()];
            let cited = first["text"].as_str().unwrap_or_default().trim();
            let why = match (word_in(&first["verdict"]).as_str(), second) {
                ("kept", Some(true)) => continue,
                ("broken", Some(false)) if cited.is_empty() || self.can_be_read(cited, &briefing).await => {
                    let place = answer.place(&first["box"]).ok().filter(|it| it.area() > 1);
                    let message = format!("{} is broken: {}", quote(rule), reason_in(first));
                    let place = place.map(|place| briefing.photo.points_of(place));
                    findings.push(self.rule_finding(message, &briefing.photo, place)?);
                    continue;
                }
                ("broken", Some(false)) => format!("the model cited {}, which is not on the screen", quote(cited)),
                _ => "the two reviews don't agree on it".to_owned(),
            };
            self.doubt_step(format!("the rule {} is in doubt: {why}", quote(rule)));
        }
        Ok(findings)
    }
}
