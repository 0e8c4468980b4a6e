//! From a target to an element that can be acted on: one attempt, and the one loop that tries again.

use std::time::Duration;

use truetap_driver::{
    Aim, Depth, Driver, ElementId, Gesture, Landing, Pending, Point, Rect, Role, Screen, Spot, State,
};
use truetap_evidence::{Failure, Reason};
use truetap_locate::{Found, Need, Purpose, Scene, describe};
use truetap_types::Target;

use crate::Tester;
use crate::failures::{Outcome, seconds, unsupported};

/// An action lets the one before it finish, so that it doesn't touch what is about to be replaced.
pub(crate) const TURN_PATIENCE: Duration = Duration::from_secs(1);
const MOST_MATCHES_LISTED: usize = 6;

/// An element that is ready for a gesture.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reached {
    pub element: ElementId,
    pub point: Point,
    pub rect: Rect,
}

impl Reached {
    pub fn spot(self) -> Spot {
        Spot { point: self.point, element: Some(self.element) }
    }
}

/// Why an attempt came to nothing.
enum Obstacle {
    Loading,
    Missing(Found),
    Ambiguous(Vec<ElementId>),
    /// The element, its box, and the end of a sentence about it.
    Blocked(ElementId, Option<Rect>, String),
}

/// What a target names on a screen, and the parts of the screen that it stands for as a container.
pub(crate) async fn locate_on(
    screen: &Screen,
    driver: &dyn Driver,
    target: &Target,
    purpose: Purpose,
) -> Outcome<(Found, Vec<Vec<ElementId>>)> {
    if target.point().is_some() {
        return Err(Failure::script(format!("{target} is a point, which only a gesture can use")).into());
    }
    let mut scene = Scene::new(screen);
    loop {
        match scene.locate(target, purpose) {
            Ok(found) => {
                let regions = if purpose == Purpose::Region { scene.regions(&found) } else { Vec::new() };
                return Ok((found, regions));
            }
            Err(Need::Measures(elements)) => {
                let measures = driver.measure(&elements).await?;
                scene.learn_measures(elements.into_iter().zip(measures));
            }
            Err(Need::Selection(selector)) => {
                let selected = driver.browser().ok_or_else(|| unsupported("CSS or XPath"))?.select(&selector).await?;
                scene.learn_selection(selector, selected);
            }
        }
    }
}

pub(crate) fn is_disabled(screen: &Screen, element: ElementId) -> bool {
    let field = screen.get(element).and_then(|label| screen.get(label.captions?));
    screen.lineage(element).chain(field).any(|at| at.is(State::DISABLED))
}

impl Tester {
    pub(crate) async fn locate(&self, target: &Target, purpose: Purpose) -> Outcome<Found> {
        Ok(locate_on(&self.screen, self.driver.as_ref(), target, purpose).await?.0)
    }

    /// Waits until the target names one element that a person could act on.
    pub(crate) async fn reach(&mut self, target: &Target, purpose: Purpose) -> Outcome<Reached> {
        let mut depth = Depth::Quick;
        let mut followed = None;
        loop {
            let pending = self.look(depth).await?;
            let obstacle = if pending.contains(&Pending::Navigation) {
                Obstacle::Loading
            } else {
                let found = self.locate(target, purpose).await?;
                match found.elements[..] {
                    [element] if self.should_let_last_action_finish(element, &pending) => {
                        self.pause_until(self.last.at + TURN_PATIENCE).await;
                        continue;
                    }
                    [element] => match self.get_ready(element, purpose).await? {
                        Ok(reached) => return Ok(reached),
                        Err(obstacle) => obstacle,
                    },
                    [] => Obstacle::Missing(found),
                    _ => Obstacle::Ambiguous(found.elements),
                }
            };
            if let Obstacle::Missing(Found { lead: Some(lead), .. }) = obstacle
                && followed.replace(lead) != Some(lead)
            {
                self.follow(lead).await?;
                continue;
            }
            let was_thorough = std::mem::replace(&mut depth, Depth::Thorough) == Depth::Thorough;
            if was_thorough && !self.pause().await {
                return Err(self.explain(obstacle, target, purpose).into());
            }
        }
    }

    fn should_let_last_action_finish(&self, element: ElementId, pending: &[Pending]) -> bool {
        // What the last action brought is not about to be taken away by its timers: they are for hiding a toast.
        let was_there = self.last.before.get(element).is_some_and(|it| it.is_seen());
        let matters =
            |work: &Pending| matches!(work, Pending::Request { .. }) || (was_there && *work == Pending::Timer);
        self.last.at.elapsed() < TURN_PATIENCE && pending.iter().any(matters)
    }

    /// Moves the pointer to where a missing target may show.
    async fn follow(&mut self, lead: ElementId) -> Outcome<()> {
        let Some(seen) = self.screen.lineage(lead).find(|at| at.is_seen()).map(|at| at.id) else { return Ok(()) };
        if seen != lead {
            self.driver.perform(&Gesture::Reveal(lead)).await?;
        }
        if let Aim::Ready { point, .. } = self.driver.aim(seen).await? {
            self.driver.perform(&Gesture::Peek(point)).await?;
        }
        self.last.quiet_at = None;
        Ok(())
    }

    async fn get_ready(&mut self, element: ElementId, purpose: Purpose) -> Outcome<Result<Reached, Obstacle>> {
        let blocked = |rect, why: &str| Ok(Err(Obstacle::Blocked(element, rect, why.to_owned())));
        if purpose != Purpose::Hover && is_disabled(&self.screen, element) {
            return blocked(None, "it stayed disabled");
        }
        if purpose == Purpose::Fill && self.screen.get(element).is_some_and(|field| field.is(State::READ_ONLY)) {
            return blocked(None, "it stayed read-only");
        }
        // A file field needs no touch, and is often hidden.
        if purpose == Purpose::Upload
            && self.screen.get(element).is_some_and(|it| it.role == Role::File && !it.is_seen())
        {
            return Ok(Ok(Reached { element, point: Point::default(), rect: Rect::default() }));
        }
        match self.driver.aim(element).await? {
            Aim::Ready { point, rect } => Ok(Ok(Reached { element, point, rect })),
            Aim::Covered { by, rect } => {
                self.absorb();
                blocked(Some(rect), &format!("{} covered it", self.name_cover(by, element)))
            }
            Aim::Moving { rect } => blocked(Some(rect), "it kept moving"),
            Aim::OutOfReach { rect } => blocked(Some(rect), "it was out of view, where no scrolling reached it,"),
            Aim::Gone => blocked(None, "it kept being replaced"),
        }
    }

    fn name_cover(&self, cover: Option<ElementId>, covered: ElementId) -> String {
        let Some(cover) = cover.filter(|cover| self.screen.get(*cover).is_some()) else {
            return "something".to_owned();
        };
        let layers: Vec<_> =
            self.screen.lineage(cover).take_while(|at| !self.screen.is_inside(covered, at.id)).collect();
        let is_dialog = |at: &&truetap_driver::Element| {
            at.role == Role::Dialog && at.is_seen() && !self.screen.is_inside(covered, at.id)
        };
        let is_backdrop = self.screen.text_in(cover).is_empty() || layers.is_empty();
        let dialog = layers
            .iter()
            .copied()
            .find(is_dialog)
            .or_else(|| self.screen.elements().filter(is_dialog).last().filter(|_| is_backdrop));
        match dialog.or(layers.iter().rev().copied().find(|at| at.is(State::NOTICE))).or(layers.first().copied()) {
            Some(layer) => describe(&self.screen, layer.id),
            None => "a layer that takes its taps".to_owned(),
        }
    }

    fn explain(&mut self, obstacle: Obstacle, target: &Target, purpose: Purpose) -> Failure {
        let waited = seconds(self.current.timeout);
        match obstacle {
            Obstacle::Loading => Failure {
                passing: true,
                ..Failure::new(Reason::Timeout, format!("the next page had not loaded after {waited}"))
            },
            Obstacle::Missing(found) => self.missing(target, purpose, &found),
            Obstacle::Ambiguous(elements) => self.ambiguous(target, &elements),
            Obstacle::Blocked(element, rect, why) => {
                (self.step().rect, self.step().resolved_by) = (rect, Some("tree".to_owned()));
                let failure = Failure::new(
                    Reason::TargetBlocked,
                    format!("found {}, but {why} for {waited}", describe(&self.screen, element)),
                );
                if why.ends_with("covered it") { failure.help("close what covers it first") } else { failure }
            }
        }
    }

    pub(crate) fn missing(&self, target: &Target, purpose: Purpose, found: &Found) -> Failure {
        let kind = match purpose {
            Purpose::Fill => "no field",
            Purpose::Tick => "no checkbox, radio button or switch",
            _ => "nothing",
        };
        let mut message = format!("{kind} on the screen answers to {target}");
        message.extend(found.missing_anchor.as_ref().map(|anchor| format!(", and nothing to {anchor}")));
        let failure = Failure::new(Reason::TargetMissing, message);
        match Scene::new(&self.screen).nearest_names(target) {
            _ if self.address.starts_with("about:") => failure.help("no page is open yet; begin with open(\"/\")"),
            names if names.is_empty() => failure,
            names => failure.help(format!("the nearest: {}", names.join(", "))),
        }
    }

    pub(crate) fn ambiguous(&self, target: &Target, elements: &[ElementId]) -> Failure {
        let scene = Scene::new(&self.screen);
        let listed = elements.iter().take(MOST_MATCHES_LISTED).enumerate();
        let mut lines: Vec<String> =
            listed.map(|(index, id)| format!("{}. {}", index + 1, scene.describe_in_place(*id))).collect();
        lines.extend(
            elements
                .len()
                .checked_sub(MOST_MATCHES_LISTED)
                .filter(|more| *more > 0)
                .map(|more| format!("and {more} more")),
        );
        Failure::new(
            Reason::TargetAmbiguous,
            format!("{target} could mean {} things:\n{}", elements.len(), lines.join("\n")),
        )
        .help("say which: \"… in the row with …\", \"the second …\", or a map with `within`, `near` or `nth`")
    }

    /// Notes the element that the step found.
    pub(crate) fn note_found(&mut self, element: ElementId, rect: Option<Rect>) {
        let name = describe(&self.screen, element);
        let step = self.step();
        (step.message, step.resolved_by) = (Some(name), Some("tree".to_owned()));
        step.rect = rect.filter(|rect| rect.width > 0.0);
    }

    pub(crate) async fn perform_gesture(&mut self, gesture: &Gesture) -> Outcome<Landing> {
        self.frame_step();
        self.await_frame().await;
        let landing = self.driver.perform(gesture).await;
        self.absorb();
        self.last.quiet_at = None;
        Ok(landing?)
    }

    /// Makes a gesture on an element that has been reached. Returns false if it is worth reaching for it again.
    pub(crate) async fn land(&mut self, reached: Reached, gesture: &Gesture) -> Outcome<bool> {
        self.note_found(reached.element, Some(reached.rect));
        let name = describe(&self.screen, reached.element);
        if self.perform_gesture(gesture).await? == Landing::Landed {
            return Ok(true);
        }
        if self.pause().await {
            return Ok(false);
        }
        let why = match gesture {
            Gesture::Replace { .. } => "it would not take the focus",
            Gesture::Pick { .. } => "that option stayed disabled",
            _ => "something else was there each time that the pointer arrived",
        };
        Err(Failure::new(Reason::TargetBlocked, format!("found {name}, but {why}")).into())
    }

    /// Waits until the target names exactly one element, which need not be within reach.
    pub(crate) async fn find_one(&mut self, target: &Target, purpose: Purpose) -> Outcome<ElementId> {
        let mut depth = Depth::Quick;
        loop {
            let is_loading = self.look(depth).await?.contains(&Pending::Navigation);
            let found = self.locate(target, purpose).await?;
            match found.elements[..] {
                [element] if !is_loading => return Ok(element),
                [element, ..] if !is_loading && purpose == Purpose::See => return Ok(element),
                _ if std::mem::replace(&mut depth, Depth::Thorough) == Depth::Quick || self.pause().await => {}
                _ if is_loading => return Err(self.explain(Obstacle::Loading, target, purpose).into()),
                [] => return Err(self.missing(target, purpose, &found).into()),
                _ => return Err(self.ambiguous(target, &found.elements).into()),
            }
        }
    }
}
