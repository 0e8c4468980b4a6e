//! Swiping, once or until something shows.

use std::time::Instant;

use truetap_driver::{Aim, Depth, Gesture, Pending, Point, Rect};
use truetap_locate::Purpose;
use truetap_types::{Direction, Target};

use crate::Tester;
use crate::failures::Outcome;
use crate::reach::TURN_PATIENCE;

/// Past half, so that a carousel which snaps turns a page.
const USUAL_SHARE: f64 = 0.6;
/// One stroke covers at most this share of the screen.
const LONGEST_SHARE: f64 = 0.8;

/// The strokes that move a finger a distance over an area: a share of it up to 1, else points.
fn strokes(area: Rect, screen: Rect, direction: Direction, distance: Option<f64>) -> Vec<(Point, Point)> {
    let (dx, dy): (f64, f64) = match direction {
        Direction::Up => (0.0, -1.0),
        Direction::Down => (0.0, 1.0),
        Direction::Left => (-1.0, 0.0),
        Direction::Right => (1.0, 0.0),
    };
    let extent = |rect: Rect| if dx == 0.0 { rect.height } else { rect.width };
    let distance = distance.unwrap_or(USUAL_SHARE);
    let length = if distance <= 1.0 { distance * extent(area) } else { distance };
    let count = (length / (extent(screen) * LONGEST_SHARE)).ceil().max(1.0);
    let (stroke, centre) = (length / count, area.centre());
    // It starts on the area, but may run off it.
    let back = stroke.min(extent(area) * LONGEST_SHARE) / 2.0;
    let from = Point { x: centre.x - dx * back, y: centre.y - dy * back };
    let inside = |value: f64, most: f64| value.clamp(1.0, (most - 1.0).max(1.0));
    let to = Point { x: inside(from.x + dx * stroke, screen.width), y: inside(from.y + dy * stroke, screen.height) };
    vec![(from, to); count as usize]
}

impl Tester {
    pub(crate) async fn swipe(
        &mut self,
        direction: Direction,
        on: Option<&Target>,
        to: Option<&Target>,
        distance: Option<f64>,
    ) -> Outcome<()> {
        loop {
            self.settle(TURN_PATIENCE, |work| to.is_some() || *work != Pending::Transition).await?;
            if let Some(to) = to {
                let found = self.locate(to, Purpose::See).await?;
                if let Some(&element) = found.elements.first() {
                    self.driver.perform(&Gesture::Reveal(element)).await?;
                    if let Aim::Ready { rect, .. } | Aim::Covered { rect, .. } | Aim::Moving { rect } =
                        self.driver.aim(element).await?
                    {
                        self.look(Depth::Quick).await?;
                        self.step().frame = None;
                        self.note_found(element, Some(rect));
                        return Ok(());
                    }
                }
                if Instant::now() >= self.current.deadline {
                    return Err(self.missing(to, Purpose::See, &found).into());
                }
            }
            let screen = self.driver.viewport().rect();
            let area = match on {
                Some(on) => {
                    let (spot, reached) = self.reach_spot(on, Purpose::Hover).await?;
                    reached.into_iter().for_each(|reached| self.note_found(reached.element, Some(reached.rect)));
                    let around_point = Rect { x: spot.point.x, y: spot.point.y, width: 0.0, height: 0.0 };
                    reached.and_then(|reached| reached.rect.intersection(&screen)).unwrap_or(around_point)
                }
                None => screen,
            };
            let distance =
                distance.or((area.width == 0.0).then_some(screen.width.min(screen.height) * USUAL_SHARE / 2.0));
            for (from, to) in strokes(area, screen, direction, distance) {
                self.perform_gesture(&Gesture::Swipe { from, to }).await?;
            }
            if to.is_none() {
                return Ok(());
            }
        }
    }

    /// What a lazy list has yet to load is looked for further down.
    pub(crate) async fn scroll_to(&mut self, target: &Target) -> Outcome<()> {
        self.swipe(Direction::Up, None, Some(target), Some(LONGEST_SHARE)).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swipe_up_moves_the_finger_up_and_a_long_one_takes_several_strokes() {
        let screen = Rect::from([0.0, 0.0, 400.0, 1000.0]);
        assert_eq!(strokes(screen, screen, Direction::Up, None), [([200.0, 800.0].into(), [200.0, 200.0].into())]);
        let long = strokes(screen, screen, Direction::Down, Some(1500.0));
        assert_eq!(long.iter().map(|(from, to)| to.y - from.y).collect::<Vec<_>>(), [750.0, 750.0]);
    }
}
