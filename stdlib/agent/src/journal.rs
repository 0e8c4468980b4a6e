//! What an agent has done so far, and whether it is going round in circles.

use std::hash::{DefaultHasher, Hash, Hasher};

use truetap_steps::Outlook;
use truetap_vision::Picture;

/// Besides the present one.
const PICTURES_KEPT: usize = 2;

#[derive(Default)]
pub(crate) struct Journal {
    /// The calls that worked.
    pub done: Vec<String>,
    /// Each round's outcome, as the model is told of it.
    pub entries: Vec<String>,
    pub plan: String,
    pub pictures: Vec<Picture>,
    /// How many rounds in a row have come to nothing.
    pub setbacks: usize,
    tried: Vec<(u64, String)>,
}

impl Journal {
    pub fn worked(&mut self, call: &str) {
        self.done.push(call.to_owned());
        self.entries.push(format!("{call}: done"));
        self.setbacks = 0;
    }

    pub fn set_back(&mut self, entry: String) {
        self.entries.push(entry);
        self.setbacks += 1;
    }

    pub fn saw(&mut self, picture: Picture) {
        self.pictures.push(picture);
        self.pictures.drain(..self.pictures.len().saturating_sub(PICTURES_KEPT));
    }

    /// Notes a call, and returns whether it has been made on this very screen before.
    pub fn is_repeat(&mut self, call: &str, outlook: &Outlook) -> bool {
        let mut hasher = DefaultHasher::new();
        (&outlook.briefing.address, &outlook.briefing.lines).hash(&mut hasher);
        for it in &outlook.controls {
            (&it.control.about, &it.value, it.place.map(|place| place.y as i64)).hash(&mut hasher);
        }
        let attempt = (hasher.finish(), call.to_owned());
        let is_repeat = self.tried.contains(&attempt);
        self.tried.push(attempt);
        is_repeat
    }
}
