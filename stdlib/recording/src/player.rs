//! One case's way through a recording.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use truetap_driver::{Message, Request, Speaker};

use crate::entry::with_plain_body;
use crate::matching::{Comparison, Fields, Leeway, Miss, Order, Traits, owed_writes, title_of};
use crate::progress::Progress;
use crate::served::Served;
use crate::swaps::Swaps;
use crate::{Entry, Known, Recording, Said, Start, now_ms};

/// How a recording is to be played.
#[derive(Debug, Clone, Default)]
pub struct Staging {
    /// That of today's base URL.
    pub origin: Option<String>,
    /// The names of fields whose values may differ.
    pub ignored: Vec<String>,
    /// The app gets nothing from a live server.
    pub is_whole: bool,
}

/// The entry that answers a request.
#[derive(Debug, Clone)]
pub struct Answer {
    pub(crate) number: usize,
    /// Nonces and the like, as recorded and as today, which the reply may repeat.
    pub(crate) echoes: Vec<(String, String)>,
}

pub struct Player {
    pub(crate) recording: Arc<Recording>,
    pub(crate) staging: Staging,
    pub(crate) swaps: Swaps,
    pub(crate) used: Vec<bool>,
    /// The writes that this flow must send, each once.
    owed: Vec<bool>,
    pub(crate) served: Served,
    pub(crate) progress: Progress,
}

/// What may follow once a request and an entry agree.
type Agreed = (usize, Vec<(String, String)>, Fields);

impl Player {
    /// The UUIDs that pages make are told from those of the business by this, as their third and fourth groups.
    pub const UUID_MARK: &str = Comparison::UUID_MARK;

    pub fn new(recording: Arc<Recording>, staging: Staging) -> Player {
        let swaps = Swaps::between(&recording, staging.origin.as_deref());
        let used = vec![false; recording.entries().len()];
        let owed = recording.making.as_ref().map(|it| owed_writes(recording.entries(), recording.index(), it));
        let owed = owed.unwrap_or_else(|| used.clone());
        Player { recording, staging, swaps, used, owed, served: Served::default(), progress: Progress::default() }
    }

    pub fn entry(&self, answer: &Answer) -> &Entry {
        &self.recording.entries()[answer.number]
    }

    /// Whether it must be given message by message. A body that ended in the step that began it can go whole.
    pub fn is_streamed(&self, answer: &Answer) -> bool {
        let entry = self.entry(answer);
        let ends_at_once = |last: &Said| {
            matches!(last.message, Message::Close(_)) && last.speaker == Speaker::Server && last.step == entry.step
        };
        entry.messages.as_ref().is_some_and(|all| entry.request.is_socket() || !all.last().is_some_and(ends_at_once))
    }

    /// The number of the recorded step that the case has come to.
    pub fn step(&self) -> usize {
        self.progress.step
    }

    pub fn advance(&mut self, title: &str) {
        self.progress.advance(self.recording.making.as_ref().map_or(&[], |making| &making.steps), title);
    }

    /// The current step is about to touch the page.
    pub fn act(&mut self) {
        self.progress.has_acted = true;
    }

    /// These writes may come as often as they like, or not at all.
    pub fn excuse(&mut self, is_excused: impl Fn(&Request) -> bool) {
        for (owed, entry) in self.owed.iter_mut().zip(self.recording.entries()).filter(|(owed, _)| **owed) {
            let mut request =
                Request { method: entry.request.method.clone(), url: entry.request.url.clone(), ..Request::default() };
            self.swaps.to_today.apply_to_text(&mut request.url);
            *owed = !is_excused(&request);
        }
    }

    fn unsent(&self) -> impl Iterator<Item = usize> {
        self.recording.index().writes.iter().copied().filter(|&write| self.owed[write] && !self.used[write])
    }

    /// A write that one of today's steps set off when it was recorded, and that step's title.
    pub fn forgotten_write(&self) -> Option<(String, &str)> {
        let entry =
            self.unsent().map(|it| &self.recording.entries()[it]).find(|it| self.progress.taken.contains(&it.step))?;
        Some((title_of(&entry.request), self.recording.making.as_ref()?.steps.get(entry.step - 1)?))
    }

    /// Takes all that was recorded up to the current step as done, by live servers.
    pub fn skip_the_past(&mut self) {
        let past = self.recording.entries().iter().map(|entry| (1..=self.progress.step).contains(&entry.step));
        self.used.iter_mut().zip(past).for_each(|(used, is_past)| *used |= is_past);
    }

    /// Has the values that `unique()` has given already stand for the recorded ones.
    pub fn equate_uniques(&mut self, start: &Start, made: &BTreeMap<String, Vec<String>>) {
        let pairs = made.iter().filter_map(|(word, today)| Some(start.uniques.get(word)?.iter().zip(today)));
        self.swaps.add(pairs.flatten().map(|(recorded, today)| (recorded.clone(), today.clone())), 0);
    }

    pub fn answer(&mut self, request: &Request, known: &Known) -> Result<Answer, Miss> {
        let translated = self.in_recorded_terms(request);
        let today = Fields::of(&translated);
        let traits = Traits::of(&translated, &today);
        let (number, bound, recorded) = match self.closest(&today, traits, known) {
            Some(agreed) => self.check_order(request, agreed.0, traits).map(|()| agreed)?,
            None => {
                let entries = self.recording.entries();
                return Err(self.comparing(known, Leeway::Clocks, |it| Miss::among(entries, request, &translated, it)));
            }
        };
        self.spend(number, bound);
        Ok(Answer { number, echoes: echoes(&recorded, &today) })
    }

    /// Counts a request that someone else has answered, so that the reads after it get their later replies.
    pub fn note_answered(&mut self, request: &Request, known: &Known) {
        if request.is_safe() {
            return;
        }
        let translated = self.in_recorded_terms(request);
        let today = Fields::of(&translated);
        let address = |request: &Request| (request.method.clone(), request.url.split('?').next().map(str::to_owned));
        let with_other_values =
            || self.unsent().find(|&it| address(&self.recording.entries()[it].request) == address(&translated));
        let agreed =
            self.closest(&today, Traits::of(&translated, &today), known).map(|(number, bound, _)| (number, bound));
        if let Some((number, bound)) = agreed.or_else(|| Some((with_other_values()?, Vec::new()))) {
            self.spend(number, bound);
        }
    }

    fn spend(&mut self, number: usize, bound: Vec<(String, String)>) {
        self.swaps.add(bound, self.recording.entries()[number].started_ms);
        if !std::mem::replace(&mut self.used[number], true) {
            self.served.add_reply(self.recording.entries(), number);
        }
    }

    fn in_recorded_terms(&self, request: &Request) -> Request {
        let mut request = with_plain_body(request.clone());
        self.swaps.to_recorded.apply_to_text(&mut request.url);
        self.swaps.to_recorded.apply(&mut request.body);
        request
    }

    fn order(&self) -> Order<'_> {
        Order { entries: self.recording.entries(), index: self.recording.index(), used: &self.used, step: self.step() }
    }

    fn closest(&self, today: &Fields, traits: Traits, known: &Known) -> Option<Agreed> {
        let address = today.without_body();
        let attempts =
            [(today, false, Leeway::Clocks), (today, false, Leeway::Randoms), (&address, true, Leeway::Clocks)];
        attempts.into_iter().find_map(|(today, lacks_body, leeway)| {
            self.comparing(known, leeway, |comparison| {
                let candidates = self.recording.index().candidates(today, lacks_body, comparison);
                self.order().likeliest_first(&candidates, traits).find_map(|number| {
                    let entry = &self.recording.entries()[number];
                    let recorded = Fields::of(&entry.request);
                    Some((number, comparison.agreement(&recorded, today, entry.started_ms)?, recorded))
                })
            })
        })
    }

    /// Truetap's own recording is of this very flow, so a write too many or too few is another flow.
    fn check_order(&self, request: &Request, number: usize, today: Traits) -> Result<(), Miss> {
        let (entries, traits) = (self.recording.entries(), &self.recording.index().traits);
        let bears_on_it = |&write: &usize| {
            // Within one step, two requests may swap places.
            let is_related = self.owed[number] || traits[write].topic == today.topic;
            is_related && entries[write].step < entries[number].step
        };
        let objection = match self.owed[number] && self.used[number] {
            true => Some("it has been sent as often as it was recorded, and this is once more".to_owned()),
            false => self.unsent().find(bears_on_it).map(|write| {
                format!("it was recorded after {}, which has not been sent", title_of(&entries[write].request))
            }),
        };
        objection.map_or(Ok(()), |objection| Err(Miss::of(request, &entries[number], vec![objection])))
    }

    pub(crate) fn comparing<T>(&self, known: &Known, leeway: Leeway, work: impl FnOnce(&Comparison) -> T) -> T {
        let searched = RefCell::new(FxHashMap::<String, Option<i64>>::default());
        let served_at = |value: &str| {
            *searched
                .borrow_mut()
                .entry(value.to_owned())
                .or_insert_with(|| self.served.time_of(value, self.recording.entries()))
        };
        let Staging { ignored, is_whole, .. } = &self.staging;
        let (swaps, now_ms) = (&self.swaps, now_ms());
        work(&Comparison { leeway, known, swaps, ignored, served_at: &served_at, is_whole: *is_whole, now_ms })
    }
}

/// A short value would be found where it is no echo.
pub(crate) fn echoes(recorded: &Fields, today: &Fields) -> Vec<(String, String)> {
    let pairs = recorded.noise.iter().filter_map(|old| {
        let new = today.noise.iter().find(|new| new.name == old.name)?;
        let is_word = |value: &str| value.len() >= 8 && !value.contains(['"', '\\', '<']);
        (old.value != new.value && is_word(&old.value) && is_word(&new.value))
            .then(|| (old.value.clone(), new.value.clone()))
    });
    pairs.collect()
}
