//! From a target to the point at which a gesture lands.

use truetap_driver::{Rect, Spot};
use truetap_evidence::{Failure, Reason};
use truetap_locate::Purpose;
use truetap_types::Target;

use super::{Reached, TURN_PATIENCE};
use crate::Tester;
use crate::failures::Outcome;

impl Tester {
    /// A target that is ready for a gesture; no element, if it is only a point.
    pub(crate) async fn reach_spot(&mut self, target: &Target, purpose: Purpose) -> Outcome<(Spot, Option<Reached>)> {
        let Some(point) = target.point() else {
            let reached = self.reach(target, purpose).await?;
            return Ok((reached.spot(), Some(reached)));
        };
        let viewport = self.driver.viewport();
        if !viewport.rect().contains(point) {
            return Err(Failure::new(
                Reason::TargetMissing,
                format!("{target} is outside the {}x{} screen", viewport.width, viewport.height),
            )
            .into());
        }
        self.settle(TURN_PATIENCE, |_| true).await?;
        self.step().rect = Some(Rect { x: point.x - 8.0, y: point.y - 8.0, width: 16.0, height: 16.0 });
        Ok((Spot { point, element: None }, None))
    }
}
