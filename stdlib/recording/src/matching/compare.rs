//! Whether a value that differs from the recorded one is still the same to the business.

use super::fields::{FILE_CONTENT, Field, Fields};
use super::shapes::{instant_ms, is_random, is_uuid};
use crate::Known;
use crate::privacy::has_placeholder;
use crate::swaps::Swaps;

/// How long a case may take between reading the clock and sending what it read.
const CLOCK_SLACK_MS: i64 = 10 * 60_000;
const MINUTE_MS: i64 = 60_000;

/// Each allows what the ones before it do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Leeway {
    Placeholders,
    Clocks,
    Randoms,
}

pub(crate) struct Comparison<'a> {
    pub leeway: Leeway,
    pub known: &'a Known,
    pub swaps: &'a Swaps,
    /// The names of fields whose values don't count.
    pub ignored: &'a [String],
    /// If the app has had this value from the recording: when the recording first gave it.
    pub served_at: &'a dyn Fn(&str) -> Option<i64>,
    /// The app has had nothing from anywhere else, so it has made up what it was neither served nor told.
    pub is_whole: bool,
    pub now_ms: i64,
}

/// Whether the recording leaves a part of the value open.
pub(super) fn is_open(recorded: &Field) -> bool {
    has_placeholder(&recorded.value) || (recorded.value.is_empty() && recorded.name.ends_with(FILE_CONTENT))
}

impl Comparison<'_> {
    /// The UUIDs that a page makes under a replay have this as their third and fourth groups.
    pub const UUID_MARK: &'static str = "4e7a-b7a9";

    /// How far a recorded value may be from this one. With `None`, any will do.
    pub(super) fn leeway_for(&self, today: &Field) -> Option<Leeway> {
        if self.ignored.iter().any(|name| name.eq_ignore_ascii_case(today.key())) {
            return None;
        }
        let may_vary = match self.leeway {
            Leeway::Placeholders => false,
            Leeway::Clocks => instant_ms(&today.value).is_some(),
            Leeway::Randoms => instant_ms(&today.value).is_some() || is_uuid(&today.value) || is_random(&today.value),
        };
        Some(if may_vary && !self.is_given(&today.value, i64::MAX) { self.leeway } else { Leeway::Placeholders })
    }

    /// If the two agree: the values, recorded and today's, that stand for each other from now on.
    pub fn agreement(&self, recorded: &Fields, today: &Fields, recorded_ms: i64) -> Option<Vec<(String, String)>> {
        let mut bound = Vec::new();
        if recorded.telling.len() != today.telling.len() {
            return None;
        }
        for (old, new) in recorded.telling.iter().zip(&today.telling) {
            if self.passes(old, new, recorded_ms) {
                continue;
            }
            if old.name != new.name || !self.are_made_up(old, new, recorded_ms) {
                return None;
            }
            let pair = (old.value.clone(), new.value.clone());
            let clashes = |other: &(String, String)| (other.0 == pair.0) != (other.1 == pair.1);
            if bound.iter().any(clashes) {
                return None;
            }
            bound.push(pair);
        }
        Some(bound)
    }

    /// Without binding anything.
    pub(super) fn passes(&self, recorded: &Field, today: &Field, recorded_ms: i64) -> bool {
        let fills = || {
            recorded.value.is_empty()
                || self.known.fits(&recorded.value, &today.value, &|token| (self.served_at)(token).is_some())
        };
        recorded == today
            || (recorded.name == today.name
                && match self.leeway_for(today) {
                    None => true,
                    Some(_) if is_open(recorded) => fills(),
                    Some(Leeway::Placeholders) => false,
                    Some(_) => !today.names_an_id() && self.read_the_clock(recorded, today, recorded_ms),
                })
    }

    /// A value from the script or from the recording is neither a reading of the clock nor drawn at random.
    fn is_given(&self, value: &str, before_ms: i64) -> bool {
        self.known.typed.iter().any(|typed| typed.contains(value))
            || (self.served_at)(value).is_some_and(|at| at < before_ms)
    }

    fn read_the_clock(&self, recorded: &Field, today: &Field, recorded_ms: i64) -> bool {
        let (Some(old), Some(new)) = (instant_ms(&recorded.value), instant_ms(&today.value)) else { return false };
        // The page's clock may have been set back to the recording's.
        let moved_with_clock =
            [self.now_ms, recorded_ms].iter().any(|now| ((new - now) - (old - recorded_ms)).abs() <= CLOCK_SLACK_MS);
        let is_a_time =
            (old - recorded_ms).abs() <= CLOCK_SLACK_MS || today.names_a_time() || today.value.contains(':');
        // Someone has chosen a time that falls on the minute.
        let were_chosen = old % MINUTE_MS == 0 && new % MINUTE_MS == 0;
        (today.is_stamp() || (moved_with_clock && is_a_time))
            && !were_chosen
            && !self.is_given(&recorded.value, recorded_ms)
    }

    fn are_made_up(&self, recorded: &Field, today: &Field, recorded_ms: i64) -> bool {
        let (old, new) = (recorded.value.as_str(), today.value.as_str());
        let look_random = match () {
            () if is_uuid(old) && is_uuid(new) => self.is_whole || new[14..].starts_with(Self::UUID_MARK),
            () if !self.is_whole => false,
            () if self.read_the_clock(recorded, today, recorded_ms) => true,
            () => {
                // Two codes of the business have a family likeness.
                let differing = old.bytes().zip(new.bytes()).filter(|(one, other)| one != other).count();
                let are_unlike = differing * 2 >= old.len().min(new.len()) && old.len().abs_diff(new.len()) <= 2;
                today.may_be_made_up() && is_random(old) && is_random(new) && are_unlike
            }
        };
        look_random
            && self.leeway_for(today) == Some(Leeway::Randoms)
            && !self.is_given(old, recorded_ms)
            && self.swaps.may_bind(old, new, recorded_ms)
    }
}
