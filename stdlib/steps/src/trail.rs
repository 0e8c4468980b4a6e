//! What the screen showed after each step, for comparing one site with another.

use std::sync::Arc;

use parking_lot::Mutex;
use truetap_driver::Area;
use truetap_evidence::FrameRecord;
use truetap_inspect::changes::Inventory;
use truetap_types::{Action, Step};

use crate::Tester;
use crate::failures::Outcome;

#[derive(Debug, Clone)]
pub struct Trace {
    /// An index of the case's steps.
    pub step: usize,
    pub things: Inventory,
    pub frame: FrameRecord,
}

/// Its clones share their traces.
#[derive(Debug, Clone, Default)]
pub struct Trail(Arc<Mutex<Vec<Trace>>>);

impl Trail {
    pub fn take(&self) -> Vec<Trace> {
        std::mem::take(&mut self.0.lock())
    }
}

fn leaves_screen_alone(action: &Action) -> bool {
    use Action::*;
    matches!(
        action,
        Read { .. }
            | Url
            | Capture(_)
            | Changes(_)
            | Similarity(_)
            | Ocr(_)
            | Inspect(_)
            | Http(_)
            | Mock { .. }
            | Check(_)
            | OnDialog { .. }
            | SetClock { .. }
    )
}

impl Tester {
    /// A screen that can't be traced is left to the next step, which will say why.
    pub(crate) async fn leave_trace(&mut self, step: &Step) {
        let Some(trail) = self.setup.trail.clone().filter(|_| !leaves_screen_alone(&step.action)) else { return };
        self.begin_interval();
        if let Ok(trace) = self.trace().await {
            trail.0.lock().push(trace);
        }
    }

    async fn trace(&mut self) -> Outcome<Trace> {
        self.await_looks().await?;
        let photo = self.picture(Area::Viewport, false).await?;
        let layout = self.survey().await?;
        let frame =
            FrameRecord { path: self.keep_picture("settled", &photo.picture)?, viewport: self.driver.viewport() };
        Ok(Trace { step: self.step_index(), things: Inventory::of(&layout, layout.page, Some(&photo), &[]), frame })
    }
}
