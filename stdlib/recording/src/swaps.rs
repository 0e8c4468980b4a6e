//! Values that were one thing in the recording and are another today.

use rustc_hash::FxHashMap;

use crate::Recording;
use crate::privacy::as_component;
use crate::replacer::{Place, Replacer};

#[derive(Debug, Default)]
pub(crate) struct Swaps {
    /// As recorded, as today, and where it counts. The last for a value wins.
    pairs: Vec<(String, String, Place)>,
    bound_at: FxHashMap<String, i64>,
    pub to_today: Replacer,
    pub to_recorded: Replacer,
}

/// An origin as it is written in URLs, sockets' URLs, JSON and queries.
fn spellings(origin: &str) -> impl Iterator<Item = String> {
    let plain =
        [origin.to_owned(), origin.replacen("http", "ws", 1), origin.trim_start_matches(|it| it != '/').to_owned()];
    plain.into_iter().flat_map(|it| [it.replace('/', "\\/"), as_component(&it), it])
}

impl Swaps {
    /// The recording's base URL stands for today's, whose origin this is.
    pub fn between(recording: &Recording, today: Option<&str>) -> Swaps {
        let (mut swaps, recorded) = (Swaps::default(), recording.making.as_ref().and_then(|it| it.origin.as_deref()));
        if let Some((recorded, today)) = recorded.zip(today).filter(|(recorded, today)| recorded != today) {
            swaps.extend(spellings(recorded).zip(spellings(today)).map(|(one, other)| (one, other, Place::Origin)));
        }
        swaps
    }

    /// `recorded_ms` is the time of the request or message that has brought them together.
    pub fn add(&mut self, pairs: impl IntoIterator<Item = (String, String)>, recorded_ms: i64) {
        let mut spelt = Vec::new();
        for (recorded, today) in pairs.into_iter().filter(|(recorded, today)| recorded != today) {
            self.bound_at.extend([(recorded.clone(), recorded_ms), (today.clone(), recorded_ms)]);
            spelt.extend([(as_component(&recorded), as_component(&today)), (recorded, today)]);
        }
        self.extend(spelt.into_iter().map(|(recorded, today)| (recorded, today, Place::Anywhere)));
    }

    /// A value stands for one other, unless the request that made it up is sent anew.
    pub fn may_bind(&self, recorded: &str, today: &str, recorded_ms: i64) -> bool {
        self.bound_at.get(recorded).is_none_or(|at| *at == recorded_ms) && !self.bound_at.contains_key(today)
    }

    fn extend(&mut self, pairs: impl Iterator<Item = (String, String, Place)>) {
        let known = self.pairs.len();
        self.pairs.extend(pairs);
        if self.pairs.len() > known {
            self.to_today = Replacer::new(self.pairs.iter().rev().cloned(), false);
            let reversed = self.pairs.iter().rev().cloned().map(|(recorded, today, place)| (today, recorded, place));
            self.to_recorded = Replacer::new(reversed, false);
        }
    }
}
