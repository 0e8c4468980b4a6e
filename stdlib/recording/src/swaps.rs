//! Values that were one thing in the recording and are another today.

use crate::Recording;
use crate::privacy::as_component;
use crate::replacer::{Place, Replacer};

#[derive(Debug, Default)]
pub(crate) struct Swaps {
    /// As recorded, as today, and where it counts.
    pairs: Vec<(String, String, Place)>,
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

    pub fn add(&mut self, pairs: impl IntoIterator<Item = (String, String)>) {
        let changed = pairs.into_iter().filter(|(recorded, today)| recorded != today);
        let spelt = changed.flat_map(|(recorded, today)| {
            [(as_component(&recorded), as_component(&today)), (recorded, today)].into_iter().rev()
        });
        self.extend(spelt.map(|(recorded, today)| (recorded, today, Place::Anywhere)));
    }

    /// Whether the value stands for another already, or another for it.
    pub fn binds(&self, value: &str) -> bool {
        self.pairs.iter().any(|(recorded, today, _)| recorded == value || today == value)
    }

    fn extend(&mut self, pairs: impl Iterator<Item = (String, String, Place)>) {
        let known = self.pairs.len();
        self.pairs.extend(pairs);
        if self.pairs.len() > known {
            self.to_today = Replacer::new(self.pairs.iter().cloned(), false);
            let reversed = self.pairs.iter().cloned().map(|(recorded, today, place)| (today, recorded, place));
            self.to_recorded = Replacer::new(reversed, false);
        }
    }
}
