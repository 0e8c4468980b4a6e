//! What a case teaches of an app's pages, and of which tap leads where.

use std::sync::Arc;

use parking_lot::Mutex;
use truetap_knowledge::{Lesson, Passage, Visit};
use truetap_locate::Scene;
use truetap_types::{Action, Step, Target, Touch};

use crate::Tester;

const MOST_CONTROLS: usize = 40;

/// One case's. Its clones share it.
#[derive(Debug, Clone, Default)]
pub struct Learning(Arc<Mutex<Lesson>>);

impl Learning {
    pub fn take(&self) -> Lesson {
        std::mem::take(&mut self.0.lock())
    }
}

/// The target of a step that must tap plain words.
fn tap_in(step: &Step) -> Option<&Target> {
    match &step.action {
        Action::Touch { touch: Touch::Tap, target: target @ Target::Words(_), .. } if !step.optional => Some(target),
        _ => None,
    }
}

impl Tester {
    /// `None` for a target that holds a secret or a value of this run alone.
    fn lasting_tap(&self, step: &Step) -> Option<String> {
        let tap = tap_in(step).filter(|_| self.setup.learning.is_some())?.to_string();
        (self.lasting(&tap) == tap).then_some(tap)
    }

    /// Where it leads is known only as the next action begins.
    pub(crate) fn learn_of_tap(&mut self, step: &Step) {
        let from = || self.page_at(&self.last.address_before);
        self.last.tapped = self.lasting_tap(step).map(|tap| (from(), tap)).or(self.last.tapped.take());
    }

    pub(crate) fn learn_of_miss(&self, step: &Step) {
        if let Some((learning, tap)) = self.setup.learning.as_ref().zip(self.lasting_tap(step)) {
            learning.0.lock().missing.push((self.page(), tap));
        }
    }

    /// The last action has brought all that it will.
    pub(crate) fn learn_of_page(&mut self) {
        let Some(learning) = self.setup.learning.clone().filter(|_| self.address.starts_with("http")) else { return };
        let (page, mut lesson) = (self.page(), learning.0.lock());
        lesson.passages.extend(self.last.tapped.take().map(|(from, tap)| Passage { from, tap, to: page.clone() }));
        if lesson.visits.iter().all(|it| it.page != page) {
            let scene = Scene::new(&self.screen);
            // A row's controls come and go with the data.
            let fixed =
                scene.controls().into_iter().take(4 * MOST_CONTROLS).filter(|(it, _)| scene.row_with(it.id).is_none());
            let labels = fixed.map(|(it, _)| scene.label_of(it)).filter(|it| !it.is_empty() && self.lasting(it) == *it);
            lesson.visits.push(Visit {
                page,
                title: self.page_title(),
                controls: labels.take(MOST_CONTROLS).collect(),
            });
        }
    }
}
