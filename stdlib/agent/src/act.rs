//! One `act`: from memory if it can be, and else by rounds.

use truetap_evidence::{Failure, Reason};
use truetap_locate::Phrase;
use truetap_relocate::Routine;
use truetap_steps::{Counsel, Tester};
use truetap_types::Site;
use url::Url;

use crate::blanks::Blanks;
use crate::choice::{leaves, literal};
use crate::hands::{Hands, Outcome};
use crate::rounds::{Decision, Rounds, undecided};

const MOST_ROUNDS: usize = 20;
const MOST_SETBACKS: usize = 4;

struct Act<'a, H> {
    hands: &'a H,
    site: &'a Site,
    blanks: Blanks,
}

fn origins_of(tester: &Tester, counsel: &Counsel) -> Vec<String> {
    let own = tester.setup().base_url.iter().cloned().chain(Url::parse(tester.address()).ok());
    own.map(|url| url.origin().ascii_serialization()).chain(counsel.origins.iter().cloned()).collect()
}

/// Carries out a goal. `site` is the call's, whose file has the memory.
pub fn act(goal: &str, site: &Site, hands: &impl Hands) -> Outcome<()> {
    let (blanks, counsel) =
        hands.with_tester(async |it| Ok((Blanks(it.passing_values_in(goal)), it.setup().counsel.clone())))?;
    let act = Act { hands, site, blanks };
    let (key, (page, known), lines_at_first) = hands.with_tester(async |tester| {
        let key = tester.masked(&act.blanks.for_memory(goal));
        Ok((key.clone(), tester.routine_for(&site.file, &key).await?, tester.lines()))
    })?;
    let (mut done, mut broken) = (Vec::new(), None);
    for call in known.iter().flatten() {
        let is_assertion = call.starts_with("assert(");
        let Err(failure) = hands.perform(call, &|text| act.blanks.fill_in(text)) else {
            done.extend((!is_assertion).then_some(call));
            continue;
        };
        // Only a model can tell another wording, or another way, from a fault.
        let forgiven = if counsel.is_some() { act.forgive(true)? } else { None };
        broken = Some((call, forgiven.ok_or(failure)?.message, is_assertion));
        break;
    }
    if known.is_some() && broken.is_none() {
        return Ok(());
    }
    let counsel = counsel.ok_or_else(|| Counsel::lacking("an act that memory doesn't know"))?;
    let mut rounds = hands.with_tester(async |tester| {
        let (goal, origins) = (tester.masked(&act.blanks.for_model(goal)), origins_of(tester, &counsel));
        Ok(Rounds::new(goal, counsel, origins, hands.ready_moves()))
    })?;
    done.into_iter().for_each(|call| rounds.journal.worked(call));
    broken.iter().for_each(|(call, why, _)| rounds.journal.set_back(format!("{call}: failed, since {why}")));
    // Its steps have all been taken, and taking them again might pay twice.
    let quotes = act.pursue(&mut rounds, broken.is_some_and(|(.., is_assertion)| is_assertion))?;

    let mut steps = rounds.journal.done;
    // Words that were there from the start would prove nothing in a replay.
    let is_new = |words: &&String| !lines_at_first.iter().any(|line| Phrase::new(words).is_in(line));
    let mut proofs: Vec<&String> = quotes.iter().filter(is_new).collect();
    // Figures are what differs from one run to the next.
    let is_steady = |words: &&String| !act.blanks.for_memory(words).replace(['{', '}'], "").contains(char::is_numeric);
    if proofs.iter().any(is_steady) {
        proofs.retain(is_steady);
    }
    for words in proofs {
        if act.attempt(&format!("assert({}, #{{ timeout_ms: 0 }})", literal(words)))?.is_none() {
            steps.push(format!("assert({})", literal(words)));
        }
    }
    let steps: Vec<String> = steps.iter().map(|call| act.blanks.for_memory(call)).collect();
    hands.with_tester(async |tester| {
        tester.begin_thought("the goal is reached", site, &hands.groups());
        tester.end_thought(steps.join("\n"), steps.clone());
        // A step whose words hold another secret can't be written down.
        if steps.iter().all(|call| tester.masked(call) == *call) {
            tester.keep_routine(&site.file, Routine { page, goal: key, steps, ..Routine::default() });
        }
        Ok(())
    })
}

impl<H: Hands> Act<'_, H> {
    fn forgive(&self, may_be_assertion: bool) -> Outcome<Option<Failure>> {
        let forgiven = self.hands.with_tester(async |tester| Ok(tester.forgive(may_be_assertion)))?;
        forgiven.iter().for_each(|_| self.hands.resume());
        Ok(forgiven)
    }

    /// Returns why the call failed, if it did in a way that another choice could avoid.
    fn attempt(&self, call: &str) -> Outcome<Option<String>> {
        let Err(failure) = self.hands.perform(call, &|text| self.blanks.fill_in(text)) else { return Ok(None) };
        Ok(Some(self.forgive(call.starts_with("assert("))?.ok_or(failure)?.message))
    }

    /// Returns the words that show the goal to be reached.
    fn pursue(&self, rounds: &mut Rounds, may_only_check: bool) -> Outcome<Vec<String>> {
        for round in 1..=MOST_ROUNDS {
            let decision = self.hands.with_tester(async |tester| {
                tester.begin_thought(&format!("round {round}"), self.site, &self.hands.groups());
                let (decision, thought) = match may_only_check {
                    true => (rounds.check_outcome(tester, true).await?, String::new()),
                    false => rounds.decide(tester).await?,
                };
                let refusal = rounds.journal.entries.last().filter(|_| matches!(decision, Decision::Nothing));
                let said = [&rounds.journal.plan, &thought].into_iter().chain(refusal).filter(|it| !it.is_empty());
                tester.end_thought(said.cloned().collect::<Vec<_>>().join("\n"), Vec::new());
                Ok(decision)
            })?;
            match decision {
                Decision::Reached(quotes) => return Ok(quotes),
                Decision::Run(calls) => self.run(&calls, rounds)?,
                Decision::Nothing => {}
            }
            if let Some(last) = rounds.journal.entries.last().filter(|_| rounds.journal.setbacks >= MOST_SETBACKS) {
                return Err(undecided(format!("{MOST_SETBACKS} rounds in a row came to nothing; the last: {last}")));
            }
        }
        Err(undecided(format!("the goal was not reached in {MOST_ROUNDS} rounds")))
    }

    fn run(&self, calls: &[String], rounds: &mut Rounds) -> Outcome<()> {
        for call in calls {
            let why = match self.attempt(call)? {
                None if !self.has_strayed(rounds)? => {
                    rounds.journal.worked(call);
                    continue;
                }
                None => self.come_back(rounds)?,
                Some(why) => why,
            };
            rounds.journal.set_back(format!("{call}: failed, since {why}"));
            break;
        }
        Ok(())
    }

    fn has_strayed(&self, rounds: &Rounds) -> Outcome<bool> {
        self.hands.with_tester(async |tester| Ok(leaves(tester.settled_address().await?, &rounds.origins)))
    }

    /// A button may lead to another site too, which shows only once it has.
    fn come_back(&self, rounds: &Rounds) -> Outcome<String> {
        for way in ["back()", "close_tab()"] {
            if self.attempt(way)?.is_none() && !self.has_strayed(rounds)? {
                return Ok("it led to another site".to_owned());
            }
        }
        let failure =
            Failure::new(Reason::LowConfidence, "a step led to another site, from which there is no way back");
        Err(failure.help("if that site is part of the app, list it in `origins` under [model]").into())
    }
}
