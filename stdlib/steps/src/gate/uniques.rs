//! The values of `unique()`, which a replay repeats.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use parking_lot::Mutex;

const RANDOM_LENGTH: usize = 10;

type ByWord = BTreeMap<String, Vec<String>>;

#[derive(Debug, Default)]
struct Values {
    made: ByWord,
    recorded: ByWord,
}

/// Those of one case. Its clones share them.
#[derive(Debug, Clone, Default)]
pub struct Uniques(Arc<Mutex<Values>>);

impl Uniques {
    pub fn next(&self, word: &str) -> String {
        let Values { made, recorded } = &mut *self.0.lock();
        let made = made.entry(word.to_owned()).or_default();
        let value =
            recorded.get(word).and_then(|values| values.get(made.len()).cloned()).unwrap_or_else(|| fresh(word));
        made.push(value.clone());
        value
    }

    /// With `word-…` for each value, which would be another in the next run.
    pub(crate) fn blanked(&self, text: &str) -> String {
        let values = self.0.lock();
        let all = values.made.iter().flat_map(|(word, made)| made.iter().map(move |value| (word, value)));
        all.fold(text.to_owned(), |text, (word, value)| text.replace(value, &format!("{word}-…")))
    }

    pub(crate) fn made(&self) -> ByWord {
        self.0.lock().made.clone()
    }

    pub(super) fn repeat(&self, recorded: &ByWord) {
        self.0.lock().recorded.extend(recorded.clone());
    }
}

fn fresh(word: &str) -> String {
    let digits = std::iter::successors(Some(RandomState::new().hash_one(word)), |rest| Some(rest / 36));
    let random: String =
        digits.take(RANDOM_LENGTH).filter_map(|rest| char::from_digit((rest % 36) as u32, 36)).collect();
    format!("{word}-{random}")
}
