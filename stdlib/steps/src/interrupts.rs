//! Stopping a step for a pop-up, and going on afterwards as if it had never come.

use std::time::{Duration, Instant};

use truetap_driver::{Depth, ElementId, Line, Pending, Screen, State};
use truetap_evidence::{Failure, Reason};
use truetap_inspect::Sightings;
use truetap_locate::{Phrase, Purpose};
use truetap_types::{Action, Check, Target};

use crate::Tester;
use crate::failures::Outcome;
use crate::look::LastAction;
use crate::reach::TURN_PATIENCE;

/// The pop-ups that a step gives way to.
#[derive(Default)]
pub(crate) struct Lookout {
    triggers: Vec<Target>,
    /// The step only looks, so the work of the last action is what it judges, and must not be lost sight of.
    only_looks: bool,
    /// A handler's tap would take the focus from the keys' field, so only a pop-up that has taken it is cleared.
    sends_keys: bool,
    /// Running the step again from its start would do nothing twice.
    pub may_restart: bool,
    pub sighted: Option<PopUp>,
}

/// A trigger that shows, and the elements that show it.
pub(crate) struct PopUp {
    trigger: Target,
    elements: Vec<ElementId>,
}

/// A step that has been set aside. Its handler's steps come next, then `end_interruption`, then the step again.
pub struct Interruption {
    pub trigger: Target,
    elements: Vec<ElementId>,
    screen: Screen,
    time_left: Duration,
    last: LastAction,
    sightings: Sightings,
}

impl Lookout {
    pub fn for_step(action: &Action, triggers: Vec<Target>) -> Lookout {
        use Action::*;
        let sends_keys = matches!(action, Press(_) | TypeText(_));
        let only_looks = match action {
            _ if sends_keys => false,
            Touch { .. } | Drag { .. } | Fill { .. } | FillForm(_) | Choose { .. } | Tick { .. } => false,
            Upload { .. } | Swipe { .. } | ScrollTo(_) => false,
            Check(self::Check::Url(_) | self::Check::Request { .. }) => return Lookout::default(),
            WaitFor(_) | Read { .. } | Capture(_) | Check(_) => true,
            _ => return Lookout::default(),
        };
        Lookout { triggers, only_looks, sends_keys, may_restart: true, sighted: None }
    }
}

impl Tester {
    async fn elements_showing(&self, trigger: &Target) -> Outcome<Vec<ElementId>> {
        let Target::Words(words) = trigger else {
            return Ok(self.locate(trigger, Purpose::See).await?.elements);
        };
        let phrase = Phrase::new(&self.setup.words.translate(words));
        let is_trigger = |line: &&Line| phrase.is_in(&line.text) && !self.screen.is_in_field(line.block);
        Ok(self.screen.lines().iter().filter(is_trigger).map(|line| line.block).collect())
    }

    /// Whether the focus is in a part of the screen that has come, with this element, since the last action.
    fn came_with_the_focus(&self, element: ElementId) -> bool {
        let new_part = self.screen.lineage(element).take_while(|it| !self.last.before.shows(it.id)).last();
        // On a new page everything has come together, a banner and a field with autofocus too.
        let new_part = new_part.filter(|part| self.screen.parent(part.id).is_some());
        new_part.is_some_and(|part| self.screen.subtree(part.id).any(|it| it.is(State::FOCUSED)))
    }

    async fn find_pop_up(&self) -> Outcome<Option<PopUp>> {
        for trigger in &self.current.lookout.triggers {
            let elements = self.elements_showing(trigger).await?;
            if elements.iter().any(|it| !self.current.lookout.sends_keys || self.came_with_the_focus(*it)) {
                return Ok(Some(PopUp { trigger: trigger.clone(), elements }));
            }
        }
        Ok(None)
    }

    /// Whether a pop-up is yet to be cleared. Until it is, an assertion can't tell its words from the page's.
    pub(crate) async fn awaits_interrupt(&self) -> Outcome<bool> {
        Ok(Instant::now() < self.current.deadline && self.find_pop_up().await?.is_some())
    }

    /// Stops the step if a pop-up shows, and this is a moment at which it can be cleared.
    pub(crate) async fn heed_triggers(&mut self, pending: &[Pending]) -> Outcome<()> {
        let lookout = &self.current.lookout;
        let can_wait = |work: &Pending| match work {
            _ if lookout.only_looks => false,
            Pending::Navigation => false,
            Pending::Transition => true,
            Pending::Request { .. } | Pending::Timer => {
                self.last.at.elapsed() > TURN_PATIENCE.min(self.current.timeout / 2)
            }
        };
        if !lookout.may_restart || !self.current.open || !pending.iter().all(can_wait) {
            return Ok(());
        }
        let Some(pop_up) = self.find_pop_up().await? else { return Ok(()) };
        self.current.lookout.sighted = Some(pop_up);
        Err(Failure::new(Reason::Cancelled, "a pop-up came").into())
    }

    /// Takes the running step out of the log, since it will be run again.
    pub(crate) fn set_step_aside(&mut self, PopUp { trigger, elements }: PopUp) -> Interruption {
        self.current.open = false;
        self.log.steps.pop();
        self.film.forget_steps_from(self.log.steps.len());
        self.lines_meanwhile = Some(Vec::new());
        let stand_in = LastAction { before: self.screen.clone(), ..LastAction::default() };
        Interruption {
            trigger,
            elements,
            screen: self.screen.clone(),
            time_left: self.current.deadline.saturating_duration_since(Instant::now()),
            last: std::mem::replace(&mut self.last, stand_in),
            sightings: std::mem::take(&mut self.sightings),
        }
    }

    /// Waits for the pop-up to go, and returns whether it has. The action before it is then the last again.
    pub async fn end_interruption(&mut self, interruption: Interruption) -> Result<bool, Box<Failure>> {
        let has_gone = self.await_clearing(&interruption.trigger).await.map_err(|stop| stop.0)?;
        self.keep_lines_meanwhile();
        (self.last, self.sightings) = (LastAction { quiet_at: None, ..interruption.last }, interruption.sightings);
        self.last.lines_meanwhile.extend(self.lines_meanwhile.take().unwrap_or_default());
        for lines in [&mut self.pop_ups, &mut self.last.pop_ups] {
            lines.add(&interruption.elements, &interruption.screen, &self.screen);
        }
        self.time_left = has_gone.then_some(interruption.time_left);
        Ok(has_gone)
    }

    async fn await_clearing(&mut self, trigger: &Target) -> Outcome<bool> {
        self.begin_interval();
        loop {
            self.settle(TURN_PATIENCE, |_| true).await?;
            self.observe(Depth::Thorough).await?;
            if self.elements_showing(trigger).await?.is_empty() {
                return Ok(true);
            }
            if !self.pause().await {
                return Ok(false);
            }
        }
    }
}
