//! Which of several entries for one request is due.

use super::index::{Index, Traits};
use crate::Entry;

/// A write counts for this much more if it is about the same thing.
const RELATED: usize = 64;
const LATER_STEPS: usize = 1 << 20;

/// How far a replay has come.
pub(crate) struct Order<'a> {
    pub entries: &'a [Entry],
    pub index: &'a Index,
    pub used: &'a [bool],
    pub step: usize,
}

/// The writes that the replay disagrees with the recording about, at any time of the recording.
#[derive(Default)]
struct Disagreements {
    /// When each write ended that has not been sent today, and the sum of the weights up to it.
    unsent: Vec<(i64, usize)>,
    /// When each write began that has been sent today, and the sum of the weights up to it.
    sent: Vec<(i64, usize)>,
}

impl Disagreements {
    /// A write that overlapped the entry may have come before it or after.
    fn at(&self, entry: &Entry) -> usize {
        let sum_of = |sums: &[(i64, usize)], count: usize| count.checked_sub(1).map_or(0, |last| sums[last].1);
        let missing = sum_of(&self.unsent, self.unsent.partition_point(|(ended, _)| *ended <= entry.started_ms));
        let in_time = self.sent.partition_point(|(began, _)| *began < entry.ended_ms.max(entry.started_ms + 1));
        missing + sum_of(&self.sent, self.sent.len()) - sum_of(&self.sent, in_time)
    }
}

impl Order<'_> {
    /// The first nearly always serves, so the rest are put in order only as they are asked for.
    pub fn likeliest_first(&self, candidates: &[usize], today: Traits) -> impl Iterator<Item = usize> + use<> {
        let disagreements =
            if candidates.len() > 1 { self.disagreements(today.topic) } else { Disagreements::default() };
        let rank = |&number: &usize| {
            let (entry, is_used) = (&self.entries[number], self.used[number]);
            let is_hollow = entry.lacks_reply_body || is_given_up(entry);
            let Traits { accept, own_headers, .. } = self.index.traits[number];
            let is_other_kind = accept.zip(today.accept).is_some_and(|(old, new)| old != new);
            // A write has its own answer each time, and a read whichever agrees with the writes so far.
            let misfit = if today.is_write { usize::from(is_used) } else { disagreements.at(entry) };
            let turn = if is_used { usize::MAX - number } else { number };
            let (distance, has_other_headers) = (self.distance(entry.step, is_used), own_headers != today.own_headers);
            (is_hollow, is_other_kind, misfit, distance, has_other_headers, turn, number)
        };
        let ranks: Vec<_> = candidates.iter().map(rank).collect();
        let first = ranks.iter().min().copied();
        let rest = std::iter::once(ranks).flat_map(|mut ranks| {
            ranks.sort_unstable();
            ranks.into_iter().skip(1)
        });
        first.into_iter().chain(rest).map(|(.., number)| number)
    }

    /// A request may come a step earlier or later than it did, if a timer sends it.
    fn distance(&self, step: usize, is_used: bool) -> usize {
        match (step.checked_sub(self.step), is_used) {
            _ if step == 0 => 0,
            (Some(0), _) => 0,
            (None, false) if self.step - step == 1 => 1,
            (Some(1), false) => 2,
            (None, _) => 2 + self.step - step,
            (Some(ahead), _) => LATER_STEPS + ahead,
        }
    }

    fn disagreements(&self, topic: u64) -> Disagreements {
        let mut all = Disagreements::default();
        for &write in &self.index.writes {
            let (entry, weight) =
                (&self.entries[write], if self.index.traits[write].topic == topic { RELATED } else { 1 });
            match self.used[write] {
                true => all.sent.push((entry.started_ms, weight)),
                false => all.unsent.push((entry.ended_ms.max(entry.started_ms + 1), weight)),
            }
        }
        all.unsent.sort_unstable();
        for sums in [&mut all.sent, &mut all.unsent] {
            (1..sums.len()).for_each(|place| sums[place].1 += sums[place - 1].1);
        }
        all
    }
}

/// It was cut off at once, as by the next page, and is no long wait for news.
fn is_given_up(entry: &Entry) -> bool {
    entry.outcome == crate::Outcome::Unanswered && (entry.step == 0 || entry.ended_ms - entry.started_ms < 500)
}
