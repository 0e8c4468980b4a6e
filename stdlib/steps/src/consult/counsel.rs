//! The models that a case may ask, and on what terms.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use truetap_knowledge::{Map, Notes};
use truetap_model::{Budget, Model};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Counsel {
    pub model: Model,
    /// Gives the second opinion, without seeing the first.
    pub reviewer: Model,
    pub budget: Budget,
    pub least_confidence: f64,
    /// By their names.
    pub rule_sets: BTreeMap<String, Vec<String>>,
    pub notes: Arc<Notes>,
    pub map: Arc<Map>,
}

impl Counsel {
    pub const LEAST_CONFIDENCE: f64 = 0.5;

    pub fn new(model: Model, budget: Budget) -> Counsel {
        Counsel {
            reviewer: model.clone(),
            model,
            budget,
            least_confidence: Counsel::LEAST_CONFIDENCE,
            rule_sets: BTreeMap::new(),
            notes: Arc::default(),
            map: Arc::default(),
        }
    }
}

/// The time that a case has waited for models, which doesn't count against its limit. Its clones share it.
#[derive(Debug, Clone, Default)]
pub struct Thinking(Arc<Mutex<(Duration, Option<Instant>)>>);

/// Stops the clock as it is dropped, so also if the call is cancelled.
pub(super) struct Waiting(Thinking);

impl Thinking {
    pub fn so_far(&self) -> Duration {
        let (ended, since) = *self.0.lock();
        ended + since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub(super) fn begin(&self) -> Waiting {
        self.0.lock().1 = Some(Instant::now());
        Waiting(self.clone())
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        let total = self.0.so_far();
        *self.0.0.lock() = (total, None);
    }
}
