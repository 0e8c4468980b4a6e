//! Checkboxes, selects and lists that open on a tap.

use std::time::Instant;

use truetap_driver::{Depth, ElementId, Gesture, Pending, Role, State};
use truetap_evidence::{Failure, Reason};
use truetap_locate::{Purpose, describe, pick_option};
use truetap_types::{FindingKind, Query, Relation, Target};

use super::touch::EFFECT_PATIENCE;
use crate::Tester;
use crate::failures::{Outcome, quote};

const MOST_OPTIONS_LISTED: usize = 12;

fn labelled(text: &str, role: Option<&str>, within: Option<&Target>) -> Query {
    let mut query = Query::default();
    (query.text, query.role) = (Some(text.to_owned()), role.map(str::to_owned));
    query.relations.extend(within.map(|within| (Relation::Within, within.clone())));
    query
}

impl Tester {
    pub(crate) async fn tick(&mut self, target: &Target, on: bool) -> Outcome<()> {
        let mut element = loop {
            let reached = self.reach(target, Purpose::Tick).await?;
            match self.screen.get(reached.element) {
                Some(element) if element.is(State::CHECKED) == on => {
                    self.note_found(reached.element, Some(reached.rect));
                    return Ok(());
                }
                Some(element) if element.role == Role::Radio && !on => {
                    return Err(Failure::script("a radio button can't be unticked")
                        .help("tick another of its group")
                        .into());
                }
                _ => {}
            }
            if self.land(reached, &Gesture::Tap(reached.spot())).await? {
                break reached.element;
            }
        };
        let patience = Instant::now() + EFFECT_PATIENCE;
        loop {
            let pending = self.look(Depth::Quick).await?;
            if self.screen.get(element).is_none() {
                // It was drawn anew; or its row has left the list, which is as good a sign.
                match self.locate(target, Purpose::Tick).await?.elements[..] {
                    [redrawn] if !self.last.before.shows(redrawn) => element = redrawn,
                    _ => return Ok(()),
                }
            }
            if self.screen.get(element).is_none_or(|element| element.is(State::CHECKED) == on) {
                return Ok(());
            }
            let is_working = pending.iter().any(|work| *work != Pending::Transition);
            if !self.pause_until(if is_working { self.current.deadline.max(patience) } else { patience }).await {
                let message = format!(
                    "{} stayed {} after the tap",
                    describe(&self.screen, element),
                    if on { "unticked" } else { "ticked" }
                );
                self.note(FindingKind::DeadTap, message.clone(), self.step_index());
                return Err(Failure::new(Reason::DeadTap, message).into());
            }
        }
    }

    pub(crate) async fn choose(&mut self, target: &Target, option: &str) -> Outcome<()> {
        let opener = loop {
            let reached = self.reach(target, Purpose::Choose).await?;
            let Some(list) = self.screen.get(reached.element) else { continue };
            if list.role == Role::Group {
                return self.tick(&labelled(option, None, Some(target)).into(), true).await;
            }
            if list.kind != "select" {
                let is_open = list.is(State::EXPANDED)
                    || (list.role == Role::ListBox
                        && self.screen.subtree(list.id).any(|it| it.role == Role::Option && it.is_seen()));
                if is_open || self.land(reached, &Gesture::Tap(reached.spot())).await? {
                    break reached.element;
                }
                continue;
            }
            let (name, options) = (describe(&self.screen, list.id), list.options.clone());
            let failure = match pick_option(&options, option)[..] {
                [index] if self.land(reached, &Gesture::Pick { select: reached.element, option: index }).await? => {
                    return Ok(());
                }
                [_] => continue,
                [] => Failure::new(Reason::TargetMissing, format!("{name} has no option {}", quote(option))),
                ref tied => Failure::new(
                    Reason::TargetAmbiguous,
                    format!("{} options of {name} answer to {}", tied.len(), quote(option)),
                ),
            };
            if !self.pause().await {
                let listed: Vec<String> =
                    options.iter().take(MOST_OPTIONS_LISTED).map(|option| quote(option)).collect();
                let more = if options.len() > listed.len() { " and more" } else { "" };
                return Err(failure.help(format!("it has {}{more}", listed.join(", "))).into());
            }
        };
        self.current.renew();
        loop {
            let option = self.await_option(opener, option).await?;
            let reached = self.reach(&option, Purpose::Tap).await?;
            if self.land(reached, &Gesture::Tap(reached.spot())).await? {
                return Ok(());
            }
        }
    }

    /// A target for the option: by its role, or else the one thing of that name that the opening brought out.
    async fn await_option(&mut self, opener: ElementId, option: &str) -> Outcome<Target> {
        loop {
            self.look(Depth::Thorough).await?;
            for role in [Some("option"), Some("menuitem"), None] {
                let mut query = labelled(option, role, None);
                let found = self.locate(&query.clone().into(), Purpose::Tap).await?.elements;
                let is_new = |id: &ElementId| !self.last.before.get(*id).is_some_and(|it| it.is_seen());
                let is_ours = |id: &ElementId| is_new(id) || (role.is_some() && self.screen.is_inside(*id, opener));
                let ours: Vec<usize> = (0..found.len()).filter(|index| is_ours(&found[*index])).collect();
                match ours[..] {
                    [index] if found.len() > 1 => query.nth = Some(index as i64 + 1),
                    [] if role.is_none() || found.is_empty() || self.last.step == self.step_index() => continue,
                    _ => {}
                }
                return Ok(query.into());
            }
            if !self.pause().await {
                let message = format!("{} showed no option {}", describe(&self.screen, opener), quote(option));
                return Err(Failure::new(Reason::TargetMissing, message).into());
            }
        }
    }
}
