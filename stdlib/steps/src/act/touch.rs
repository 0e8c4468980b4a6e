//! Taps and their kin, and the check that a tap did something.

use std::time::{Duration, Instant};

use truetap_driver::{Area, Depth, Gesture, Pending, Point, Rect, Role, Spot};
use truetap_evidence::{Failure, Reason};
use truetap_inspect::tap::{CanvasWatch, needs_no_effect};
use truetap_locate::Purpose;
use truetap_types::{DeadTap, FindingKind, Target, Touch};

use crate::Tester;
use crate::failures::{Outcome, seconds};
use crate::reach::{Reached, TURN_PATIENCE};

pub(crate) const EFFECT_PATIENCE: Duration = Duration::from_secs(2);
/// Long enough for an animation on a canvas to have moved.
const MOTION_SAMPLE: Duration = Duration::from_millis(80);
const BETWEEN_PICTURES: Duration = Duration::from_millis(150);

impl Tester {
    pub(crate) async fn touch(&mut self, touch: Touch, target: &Target, allow_dead: bool) -> Outcome<()> {
        let checks = touch == Touch::Tap && !allow_dead && self.setup.dead_tap != DeadTap::Off;
        loop {
            // A disabled control can still be hovered, for its tooltip.
            let purpose = if touch == Touch::Hover { Purpose::Hover } else { Purpose::Tap };
            let (spot, reached) = self.reach_spot(target, purpose).await?;
            let checks =
                checks && !spot.element.is_some_and(|element| needs_no_effect(&self.screen, element, &self.address));
            let canvases = if checks { self.watch_canvases(spot.point, reached).await? } else { None };
            self.current.watch_tap = checks.then_some(spot.element);
            let gesture = match touch {
                Touch::Tap => Gesture::Tap(spot),
                Touch::DoubleTap => Gesture::DoubleTap(spot),
                Touch::LongPress => Gesture::LongPress(spot),
                Touch::Hover => Gesture::Hover(spot.point),
            };
            match reached {
                Some(reached) if !self.land(reached, &gesture).await? => continue,
                Some(_) => {}
                None => drop(self.perform_gesture(&gesture).await?),
            }
            if checks && !self.await_effect(canvases).await? {
                let name = self.step().message.clone().unwrap_or_else(|| target.to_string());
                return self
                    .dead_tap(format!("nothing followed the tap on {name} within {}", seconds(EFFECT_PATIENCE)))
                    .await;
            }
            return Ok(());
        }
    }

    async fn watch_canvases(&mut self, point: Point, reached: Option<Reached>) -> Outcome<Option<CanvasWatch>> {
        let canvases: Vec<_> =
            self.screen.elements().filter(|it| it.role == Role::Canvas && it.is_seen()).map(|it| it.id).collect();
        if canvases.is_empty() {
            return Ok(None);
        }
        let viewport = self.driver.viewport().rect();
        let measures = self.driver.measure(&canvases).await?;
        let in_view: Vec<Rect> =
            measures.into_iter().flatten().filter_map(|it| it.rect.intersection(&viewport)).collect();
        if in_view.is_empty() {
            return Ok(None);
        }
        self.driver.perform(&Gesture::Peek(point)).await?;
        let earlier = self.picture(Area::Viewport, false).await?;
        self.idle(MOTION_SAMPLE).await;
        let before = self.picture(Area::Viewport, false).await?;
        let control = reached.filter(|reached| !canvases.contains(&reached.element)).map(|reached| reached.rect);
        let pressed = before.pixels_of(control.unwrap_or(Rect { x: point.x, y: point.y, width: 1.0, height: 1.0 }));
        let in_view: Vec<_> = in_view.into_iter().map(|rect| before.pixels_of(rect)).collect();
        Ok(Some(CanvasWatch::new(&earlier.picture, &before.picture, &in_view, pressed, control.is_none())))
    }

    fn saw_effect(&self, settled: bool) -> bool {
        self.last.had_effect || self.last.tap.as_ref().is_some_and(|tap| tap.saw_effect(&self.screen, settled))
    }

    async fn await_effect(&mut self, canvases: Option<CanvasWatch>) -> Outcome<bool> {
        let limit = Instant::now() + EFFECT_PATIENCE;
        let mut next_picture = Instant::now();
        while !self.saw_effect(false) {
            let is_last = Instant::now() >= limit;
            let pending = self.look(if is_last { Depth::Thorough } else { Depth::Quick }).await?;
            if self.saw_effect(is_last || pending.is_empty()) {
                break;
            }
            let is_due = (is_last || Instant::now() >= next_picture) && !pending.contains(&Pending::Navigation);
            if let Some(canvases) = canvases.as_ref().filter(|_| is_due) {
                if canvases.saw_effect(&self.picture(Area::Viewport, false).await?.picture) {
                    break;
                }
                next_picture = Instant::now() + BETWEEN_PICTURES;
            }
            if is_last {
                return Ok(false);
            }
            self.pause_until(limit).await;
        }
        self.last.tap = None;
        Ok(true)
    }

    async fn dead_tap(&mut self, message: String) -> Outcome<()> {
        self.note(FindingKind::DeadTap, message.clone(), self.step_index());
        if self.setup.dead_tap == DeadTap::Fail {
            return Err(Failure::new(Reason::DeadTap, message)
                .help("if it is meant to do nothing, give the tap `allow_dead: true`")
                .into());
        }
        self.photograph_step().await;
        Ok(())
    }

    pub(crate) async fn drag(&mut self, from: &Target, to: &Target) -> Outcome<()> {
        let destination = match to.point() {
            Some(point) => Spot { point, element: None },
            None => Spot { point: Point::default(), element: Some(self.find_one(to, Purpose::Anchor).await?) },
        };
        let (start, reached) = self.reach_spot(from, Purpose::Tap).await?;
        let measured = self.driver.measure(destination.element.as_slice()).await?.pop().flatten();
        let to = Spot { point: measured.map_or(destination.point, |measure| measure.rect.centre()), ..destination };
        reached.into_iter().for_each(|reached| self.note_found(reached.element, Some(reached.rect)));
        self.perform_gesture(&Gesture::Drag { from: start, to }).await.map(drop)
    }

    /// Keys go to whatever has the focus.
    pub(crate) async fn strike(&mut self, keys: Gesture) -> Outcome<()> {
        self.settle(TURN_PATIENCE, |work| *work != Pending::Transition).await?;
        self.perform_gesture(&keys).await.map(drop)
    }
}
