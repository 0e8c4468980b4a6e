//! Clearing a pop-up in the middle of a step.

use rhai::Engine;
use truetap_evidence::{Failure, Reason};
use truetap_steps::Interruption;
use truetap_types::Target;

use super::adapting::Adaptation;
use super::host::Host;
use crate::engine::Raised;
use crate::kept::Kept;
use crate::loading::Part;

const MOST_INTERRUPTIONS_A_STEP: usize = 10;

impl Adaptation {
    /// The case's own come first, so that one of them can stand in for a shared one.
    fn interrupts(&self) -> impl Iterator<Item = &(Target, Kept)> {
        self.own.interrupts.iter().chain(&self.shared.interrupts).filter(|_| !self.is_deaf)
    }

    pub fn triggers(&self) -> Vec<Target> {
        self.interrupts().map(|(trigger, _)| trigger.clone()).collect()
    }

    fn handler(&mut self, trigger: &Target) -> Result<Kept, Box<Failure>> {
        let is_own = self.own.interrupts.iter().any(|(own, _)| own == trigger);
        if !is_own {
            self.used.insert(Part::Interrupt(trigger.words()));
            self.library.catalog.find(&self.library.catalog.interrupts, &trigger.words())?;
        }
        let found = self.interrupts().find(|(known, _)| known == trigger).map(|(_, handler)| handler.clone());
        found.ok_or_else(|| Failure::script(format!("there is no interrupt for {trigger}")).into())
    }
}

impl Host {
    /// `so_far` counts the interruptions of one step.
    pub fn interrupt(&self, engine: &Engine, interruption: Interruption, so_far: &mut usize) -> Raised<()> {
        let trigger = interruption.trigger.clone();
        let handler = self.adaptation.lock().handler(&trigger);
        let handler = handler.map_err(|failure| self.fail(*failure))?;
        let unmet =
            |message: String, help: &str| Failure::new(Reason::Precondition, message).help(help).at(&handler.site);
        *so_far += 1;
        if *so_far > MOST_INTERRUPTIONS_A_STEP {
            let message =
                format!("pop-ups came {MOST_INTERRUPTIONS_A_STEP} times in one step, the last with {trigger}");
            return Err(self.fail(unmet(message, "make the interrupt turn it off for good")));
        }
        self.adaptation.lock().is_deaf = true;
        let cleared = self.adapt(format!("interrupt({trigger})"), &format!("the interrupt for {trigger}"), || {
            handler.call(engine, Vec::new()).map(drop)?;
            self.drive(engine, async |tester| tester.end_interruption(interruption).await)
        });
        self.adaptation.lock().is_deaf = false;
        if cleared? {
            return Ok(());
        }
        let message = format!("the interrupt for {trigger} has run, but those words are still there");
        Err(self.fail(unmet(message, "give it words that only the pop-up shows, and steps that close it")))
    }
}
