//! OpenAI's computer-use loop, whose moves are made into plain steps one at a time.

use std::collections::VecDeque;

use truetap_model::{Computer, Model, Move, Turn};
use truetap_steps::Tester;

use crate::choice::{A_WAIT, Bounds, Choice, literal};
use crate::hands::Outcome;
use crate::journal::Journal;

pub(crate) struct Operator {
    computer: Computer,
    /// Each is matched to a control only when its turn comes, on the screen as it then is.
    ahead: VecDeque<Move>,
}

pub(crate) fn press<'a>(keys: impl Iterator<Item = &'a str>) -> String {
    let named = |key: &str| match key.to_lowercase().as_str() {
        "ctrl" => "Control".to_owned(),
        "cmd" | "super" | "win" => "Meta".to_owned(),
        "esc" => "Escape".to_owned(),
        "return" => "Enter".to_owned(),
        "up" | "down" | "left" | "right" => format!("Arrow{key}"),
        _ => key.to_owned(),
    };
    format!("press({})", literal(&keys.map(named).collect::<Vec<_>>().join("+")))
}

fn call_for(step: Move, bounds: &Bounds) -> Result<String, String> {
    Ok(match step {
        Move::Click { x, y } => format!("tap({})", bounds.target_at(x, y)?),
        Move::DoubleClick { x, y } => format!("double_tap({})", bounds.target_at(x, y)?),
        Move::Hover { x, y } => format!("hover({})", bounds.target_at(x, y)?),
        Move::Drag { from, to } => {
            format!("drag({}, {})", bounds.target_at(from.0, from.1)?, bounds.target_at(to.0, to.1)?)
        }
        Move::Scroll { right, down, .. } => {
            let finger = if down.abs() >= right.abs() {
                ["down", "up"][usize::from(down > 0)]
            } else {
                ["right", "left"][usize::from(right > 0)]
            };
            format!("swipe({})", literal(finger))
        }
        Move::Type(text) => format!("type_text({})", literal(&text)),
        Move::Keys(keys) => press(keys.iter().map(String::as_str)),
        Move::Wait | Move::Look => A_WAIT.to_owned(),
    })
}

impl Operator {
    pub fn new(model: &Model, goal: &str) -> Operator {
        let computer = model.computer(include_str!("../prompts/computer.txt").to_owned(), goal.to_owned());
        Operator { computer, ahead: VecDeque::new() }
    }

    pub async fn choose(
        &mut self,
        tester: &mut Tester,
        bounds: &Bounds<'_>,
        journal: &Journal,
    ) -> Outcome<Result<Choice, String>> {
        let setback = journal.entries.last().filter(|_| journal.setbacks > 0);
        if setback.is_some() || self.ahead.is_empty() {
            match tester.turn_of(&mut self.computer, &bounds.outlook.briefing, setback.map(String::as_str)).await? {
                Ok(Turn::Moves(moves)) => {
                    self.ahead = moves.into_iter().filter(|it| !matches!(it, Move::Look)).collect()
                }
                Ok(Turn::Finished(_)) => return Ok(Ok(Choice::Done)),
                Ok(Turn::NeedsConsent(what)) => {
                    return Ok(Ok(Choice::GiveUp(format!("a person must consent: {what}"))));
                }
                Err(why) => return Ok(Err(why)),
            }
        }
        Ok(self
            .ahead
            .pop_front()
            .map(|it| call_for(it, bounds))
            .transpose()
            .map(|it| Choice::Calls(Vec::from_iter(it))))
    }
}
