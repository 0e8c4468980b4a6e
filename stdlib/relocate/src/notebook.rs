//! All that is remembered of one script's targets, and how a run adds to it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::remembered::is_zero;
use crate::{Key, Remembered};

/// A target may be met in several states of its page.
const MOST_VARIANTS: usize = 3;
const MOST_BESIDE: usize = 80;
/// An address may hold an id that looks like a word, and is new in each run.
const MOST_PAGES_A_TARGET: usize = 12;
/// Data can make a new target for every row.
const MOST_COMPUTED: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Notebook {
    pub format: u32,
    /// Sorted by key.
    #[serde(default, rename = "use", skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<Remembered>,
    /// Sorted by key.
    #[serde(default, rename = "act", skip_serializing_if = "Vec::is_empty")]
    pub acts: Vec<Routine>,
}

/// The plain steps that an `act` came to.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Routine {
    pub case: String,
    /// Where it began.
    pub page: String,
    /// With `{1}` for each secret or unique value, here and in the steps.
    pub goal: String,
    /// How often the case had pursued that goal from that page before.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub after_uses: usize,
    /// The script builds the goal as it runs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_computed: bool,
    pub steps: Vec<String>,
}

impl Routine {
    pub fn key(&self) -> (&str, &str, &str, usize) {
        (&self.case, &self.page, &self.goal, self.after_uses)
    }
}

impl Default for Notebook {
    fn default() -> Notebook {
        Notebook { format: Notebook::FORMAT, uses: Vec::new(), acts: Vec::new() }
    }
}

impl Notebook {
    pub const FORMAT: u32 = 1;

    /// The variants of this use; or else those of the last one before it, which were the same.
    pub fn recall(&self, key: &Key) -> Vec<&Remembered> {
        let so_far = || {
            self.uses.iter().filter(|it| (&it.key.page, &it.key.target) == (&key.page, &key.target) && it.key <= *key)
        };
        let latest = so_far().map(|it| it.key.after_uses).max();
        so_far().filter(|it| Some(it.key.after_uses) == latest).collect()
    }

    /// It takes the place of any with its key.
    pub fn keep(&mut self, routine: Routine) {
        self.acts.retain(|it| it.key() != routine.key());
        if !routine.is_computed || self.acts.iter().filter(|it| it.is_computed).count() < MOST_COMPUTED {
            self.acts.push(routine);
            self.acts.sort_by(|one, other| one.key().cmp(&other.key()));
        }
    }

    /// Takes in what passing cases have seen, in the order of the cases. What says nothing new changes nothing.
    pub fn learn(&mut self, sightings: impl IntoIterator<Item = Remembered>) {
        let mut by_key: BTreeMap<Key, Vec<Remembered>> = BTreeMap::new();
        sightings.into_iter().for_each(|seen| by_key.entry(seen.key.clone()).or_default().push(seen));
        for (key, seen) in by_key {
            let before: Vec<Remembered> = self.recall(&key).into_iter().cloned().collect();
            let is_inherited = before.first().is_some_and(|it| it.key != key);
            let variants = merged(before.clone(), seen);
            let is_crowded = || self.uses.iter().filter(|it| it.is_computed).count() >= MOST_COMPUTED;
            let is_refused =
                (before.is_empty() || is_inherited) && variants.iter().any(|it| it.is_computed) && is_crowded();
            let mut pages: Vec<_> =
                self.uses.iter().filter(|it| it.key.target == key.target).map(|it| &it.key.page).collect();
            pages.dedup();
            if variants == before || is_refused || (before.is_empty() && pages.len() >= MOST_PAGES_A_TARGET) {
                continue;
            }
            let adds_no_variant =
                variants.len() == before.len() && variants.iter().zip(&before).all(|(new, old)| new.is_as(old));
            let key = if is_inherited && adds_no_variant { before[0].key.clone() } else { key };
            self.uses.retain(|it| it.key != key);
            self.uses.extend(variants.into_iter().map(|it| Remembered { key: key.clone(), ..it }));
            self.uses.sort_by(|one, other| one.key.cmp(&other.key));
        }
    }
}

fn merged(mut variants: Vec<Remembered>, seen: Vec<Remembered>) -> Vec<Remembered> {
    // What a target named under another label is out of date, unless it has been seen again.
    variants.retain(|old| seen.iter().any(|new| new.is_named_as(old)));
    let is_seen = |old: &Remembered| seen.iter().any(|new| new.is_as(old));
    for new in &seen {
        if let Some(known) = variants.iter_mut().find(|old| old.is_as(new)) {
            add_company(known, new);
            continue;
        }
        // Rows come and go with the data, and are no reason to write.
        let is_other_row = |old: &Remembered| old.element.row.first() != new.element.row.first();
        if variants.len() >= MOST_VARIANTS {
            variants
                .iter()
                .position(|old| !is_seen(old) && !is_other_row(old))
                .into_iter()
                .for_each(|it| drop(variants.remove(it)));
        }
        variants.extend((variants.len() < MOST_VARIANTS).then(|| new.clone()));
    }
    variants
}

/// Whatever has ever stood beside it is not it.
fn add_company(known: &mut Remembered, new: &Remembered) {
    let has_newcomers = new.beside.iter().any(|mark| !known.beside.contains(mark));
    if new.namesakes > known.namesakes || (has_newcomers && new.namesakes == known.namesakes) {
        (known.namesakes, known.rivals) = (new.namesakes, new.rivals.clone());
    }
    known.beside.extend(new.beside.iter().cloned());
    known.beside.sort();
    known.beside.dedup();
    if known.beside.len() > MOST_BESIDE {
        known.beside = new.beside.clone();
    }
}
