//! What an agent asks of a Tester between the steps that it chooses.

use truetap_driver::Rect;
use truetap_evidence::{Failure, Reason};
use truetap_locate::Scene;
use truetap_model::{Computer, Question, Turn};
use truetap_relocate::Routine;
use truetap_types::Site;

use super::call::doubtful;
use super::{Asked, Briefing, Counsel, Ruling};
use crate::{Control, Tester};

type Thought<T> = Result<T, Box<Failure>>;

/// A control, as an agent is told of it.
#[derive(Debug, Clone)]
pub struct Offered {
    pub control: Control,
    pub label: String,
    pub place: Option<Rect>,
    /// Where it leads, if it is a link.
    pub address: Option<String>,
    /// What a field holds, unless that is a password.
    pub value: Option<String>,
    pub options: Vec<String>,
}

#[derive(Clone)]
pub struct Outlook {
    pub briefing: Briefing,
    pub controls: Vec<Offered>,
    /// As memory and the map know it.
    pub page: String,
}

impl Tester {
    pub fn setup(&self) -> &crate::Setup {
        &self.setup
    }

    pub async fn settled_address(&mut self) -> Thought<&str> {
        self.begin_interval();
        self.settle_briefly().await.map_err(|stop| stop.0)?;
        Ok(&self.address)
    }

    pub fn lines(&self) -> Vec<String> {
        self.screen.lines().into_iter().map(|line| line.text).collect()
    }

    /// Opens a step that holds an agent's calls.
    pub fn begin_thought(&mut self, title: &str, site: &Site, groups: &[String]) {
        self.open_step("act", title, site, groups);
    }

    pub fn end_thought(&mut self, message: String) {
        self.step().message = Some(message);
        self.close_step(true);
        self.frame_step();
    }

    pub async fn brief(&mut self) -> Thought<Briefing> {
        self.briefing().await.map_err(|stop| stop.0)
    }

    pub async fn outlook(&mut self) -> Thought<Outlook> {
        let briefing = self.brief().await?;
        let (controls, _) = self.name_controls().await.map_err(|stop| stop.0)?;
        let elements: Vec<_> = controls.iter().map(|it| it.element).collect();
        let measures = self.driver.measure(&elements).await.map_err(|error| crate::failures::Stop::from(error).0)?;
        let scene = Scene::new(&self.screen);
        let offered = controls.into_iter().zip(measures).filter_map(|(control, measure)| {
            let element = self.screen.get(control.element)?;
            let value = element.value.as_deref().filter(|_| !element.is(truetap_driver::State::PASSWORD));
            Some(Offered {
                label: self.masked(&scene.label_of(element)),
                place: measure.filter(|it| !it.covered).map(|it| it.rect),
                address: element.address.clone(),
                value: value.map(|it| self.masked(it)),
                options: element.options.clone(),
                control,
            })
        });
        Ok(Outlook { controls: offered.collect(), briefing, page: self.page() })
    }

    pub async fn ask(&mut self, purpose: &str, question: Question) -> Thought<Asked> {
        self.consult(purpose, question).await.map_err(|stop| stop.0)
    }

    /// Why the reviewer doesn't affirm a statement, if it doesn't.
    pub async fn second_opinion(&mut self, statement: &str, briefing: &Briefing) -> Thought<Option<String>> {
        self.dissent(statement, true, briefing).await.map_err(|stop| stop.0)
    }

    pub async fn judge(&mut self, claim: &str, briefing: &Briefing) -> Thought<Ruling> {
        self.rule_on(claim, briefing).await.map_err(|stop| stop.0)
    }

    /// One turn of a computer-use loop.
    pub async fn turn_of(
        &mut self,
        computer: &mut Computer,
        on: &Briefing,
        note: Option<&str>,
    ) -> Thought<Result<Turn, String>> {
        let Counsel { model, budget, .. } = self.counsel().map_err(|stop| stop.0)?;
        let waiting = self.thinking.begin();
        let (exchange, turn) = computer.next(&on.photo.picture, note.map(|it| self.masked(it)), &budget).await;
        drop(waiting);
        let asked = self.record_call(model.name(), "act", exchange).map_err(|stop| stop.0)?;
        Ok(asked.and_then(|_| turn.ok_or_else(|| "the model gave no action".to_owned())))
    }

    pub fn set_acting(&mut self, is_acting: bool) {
        self.consultation.is_acting = is_acting;
    }

    /// Lets the case go on after a step that an agent chose badly, and returns why that failed. A dead tap, a crash and
    /// the like are the product's faults, and stand.
    pub fn forgive(&mut self, may_be_assertion: bool) -> Option<Failure> {
        use Reason::*;
        let reason = self.log.failure()?.reason;
        if !matches!(reason, TargetMissing | TargetBlocked | TargetAmbiguous | ScriptError | HttpStatus | Precondition)
            && (reason != Assertion || !may_be_assertion)
        {
            return None;
        }
        self.log.circumstances = None;
        self.log.steps.iter_mut().filter(|step| !step.ok).for_each(|step| (step.ok, step.skipped) = (true, true));
        self.log.take_failure()
    }

    /// The secrets and the values of `unique` in a text, in its order, and then the other such values; with true for a secret.
    pub fn passing_values_in(&self, text: &str) -> Vec<(String, bool)> {
        let secrets = self.setup.secrets.named().into_values().map(|it| (it, true));
        let all = secrets.chain(self.uniques.made().into_values().flatten().map(|it| (it, false)));
        let mut held: Vec<_> = all.filter(|(value, _)| !value.is_empty() && text.contains(value)).collect();
        held.sort_by_key(|(value, _)| (text.find(value), std::cmp::Reverse(value.len())));
        // A step may name what an earlier one has made.
        held.extend(self.uniques.made().into_values().flatten().filter(|it| !text.contains(it)).map(|it| (it, false)));
        held.dedup();
        held
    }

    /// This use of a goal, on the page that is shown once the last action has settled, with any steps that memory has.
    pub async fn routine_for(&mut self, script: &str, goal: String) -> Thought<Routine> {
        self.settled_address().await?;
        let case = self.setup.own_recording.as_ref().map(|it| it.case.clone()).unwrap_or_default();
        let used = (self.page(), goal.clone());
        let after_uses = self.consultation.acts.iter().filter(|it| **it == used).count();
        self.consultation.acts.push(used);
        let routine = Routine { case, page: self.page(), goal, after_uses, ..Routine::default() };
        let notebook = self.setup.healing.as_ref().map(|it| it.memory.notebook(script)).unwrap_or_default();
        Ok(notebook.acts.iter().find(|it| it.key() == routine.key()).cloned().unwrap_or(routine))
    }

    /// Ends the thought in which an act's goal was found reached. Its routine is stored if the case passes.
    /// `breakdown` is why the stored one no longer served.
    pub fn conclude_act(&mut self, routine: Routine, first_step: usize, breakdown: Option<String>) {
        let accepts = self.setup.healing.as_ref().is_some_and(|it| it.accepts_new_ways);
        let new_way = breakdown.filter(|_| !accepts).map(|why| {
            doubtful(format!("the goal was reached, but by another way than before\n{why}"))
                .help("if the new way is right, run with --heal apply")
        });
        let fault = self.traffic.server_fault_since(first_step);
        let doubt = new_way.or(fault.map(|it| doubtful(format!("the goal was reached, but on the way {it}"))));
        let site = self.step().site.clone();
        doubt.into_iter().for_each(|doubt| self.log.doubt(doubt.at(&site)));
        (self.step().routine, self.step().proves) = (routine.steps.clone(), true);
        self.end_thought(routine.steps.join("\n"));
        // A step whose words hold another secret can't be written down.
        let is_storable = !routine.steps.is_empty() && routine.steps.iter().all(|call| self.masked(call) == *call);
        if let Some(sightings) =
            self.setup.healing.as_ref().and_then(|it| it.sightings.as_ref()).filter(|_| is_storable)
        {
            sightings.routines.lock().push((site.file, routine));
        }
    }
}
