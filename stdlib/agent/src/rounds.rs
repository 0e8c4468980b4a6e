//! Look, choose one step, have it reviewed; until the model says that it is done and is borne out.

use truetap_evidence::{Failure, Reason};
use truetap_model::Family;
use truetap_steps::{Briefing, Counsel, Ruling, Tester};
use truetap_types::shortened;

use crate::ReadyMoves;
use crate::choice::{A_WAIT, Bounds, Choice, literal, plan_in};
use crate::computer::Operator;
use crate::hands::Outcome;
use crate::journal::Journal;
use crate::prompt::{moves, question};

/// What a round comes to.
pub(crate) enum Decision {
    Run(Vec<String>),
    /// With the words that show it.
    Reached(Vec<String>),
    /// The journal says why nothing is done.
    Nothing,
}

pub(crate) struct Rounds {
    goal: String,
    origins: Vec<String>,
    pub journal: Journal,
    ready: ReadyMoves,
    counsel: Counsel,
    operator: Option<Operator>,
    has_been_refuted: bool,
}

pub(crate) fn undecided(message: String) -> Box<Failure> {
    let help = "see the model's replies in the report; say the goal more exactly, or write its steps out";
    Failure::new(Reason::LowConfidence, message).help(help).into()
}

impl Rounds {
    pub fn new(goal: String, counsel: Counsel, origins: Vec<String>, ready: ReadyMoves) -> Rounds {
        let operator = (counsel.model.family() == Family::ComputerUse).then(|| Operator::new(&counsel.model, &goal));
        Rounds { goal, origins, journal: Journal::default(), ready, counsel, operator, has_been_refuted: false }
    }

    /// The steps so far are told apart from what is judged, since no screen can bear them out.
    fn briefed(&self, briefing: &Briefing) -> Briefing {
        Briefing { steps_taken: self.journal.done.clone(), ..briefing.clone() }
    }

    /// Against the goal as it was given, not the model's own plan. With `is_final`, no more steps may be taken.
    pub async fn check_outcome(&mut self, tester: &mut Tester, is_final: bool) -> Outcome<Decision> {
        let claim = format!("The task {} has been carried out in full.", literal(&self.goal));
        let briefing = self.briefed(&tester.brief().await?);
        match tester.judge(&claim, &briefing).await? {
            Ruling::Holds { quotes, .. } => Ok(Decision::Reached(quotes)),
            Ruling::Doubted(why) => Err(undecided(format!("whether the goal was reached is in doubt: {why}"))),
            Ruling::Refuted(reason) if std::mem::replace(&mut self.has_been_refuted, true) || is_final => Err(
                Failure::new(Reason::Assertion, format!("two reviews find that the goal was not reached: {reason}"))
                    .into(),
            ),
            Ruling::Refuted(reason) => {
                self.journal.set_back(format!("done: refused, since {reason}"));
                Ok(Decision::Nothing)
            }
        }
    }

    /// Also returns what the model thought.
    pub async fn decide(&mut self, tester: &mut Tester) -> Outcome<(Decision, String)> {
        let outlook = tester.outlook().await?;
        let bounds = Bounds { goal: &self.goal, origins: &self.origins, outlook: &outlook };
        let mut thought = String::new();
        let choice = match &mut self.operator {
            Some(operator) => operator.choose(tester, &bounds, &self.journal).await?,
            None => {
                let moves = moves(&self.ready, &self.counsel.map, &outlook.page);
                tester.ask("act", question(&self.goal, &outlook, &moves, &self.journal)).await?.and_then(|answer| {
                    self.journal.plan = plan_in(&answer);
                    thought = shortened(answer.json["thought"].as_str().unwrap_or_default().trim(), 300);
                    bounds.choice_in(&answer, &moves)
                })
            }
        };
        self.journal.saw(outlook.briefing.photo.picture.clone());
        let refusal = match choice {
            Err(why) => format!("refused, since {why}"),
            Ok(Choice::GiveUp(why)) => return Err(undecided(format!("the model gave up: {why}"))),
            Ok(Choice::Done) => return Ok((self.check_outcome(tester, false).await?, thought)),
            Ok(Choice::Calls(calls)) => {
                let (shown, goal) = (calls.join(", "), literal(&self.goal));
                let only_looks = calls.iter().all(|call| call == A_WAIT || call.starts_with("swipe("));
                let statement = format!("A tester with the goal {goal} would sensibly do this next: {shown}.");
                // Keys move the focus, which the screen's digest doesn't show.
                let is_repeat =
                    self.journal.is_repeat(&shown, &outlook) && !shown.starts_with("press(") && shown != A_WAIT;
                let objection = match () {
                    () if is_repeat => Some("it has been tried on this very screen, which is a loop".to_owned()),
                    () if only_looks => None,
                    () => tester.second_opinion(&statement, &self.briefed(&outlook.briefing)).await?,
                };
                let Some(why) = objection else { return Ok((Decision::Run(calls), thought)) };
                format!("{shown}: refused, since {why}")
            }
        };
        self.journal.set_back(refusal);
        Ok((Decision::Nothing, thought))
    }
}
