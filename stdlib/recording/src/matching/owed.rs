//! The writes that are part of a recorded flow, as against those that an app sends when it likes.

use rustc_hash::FxHashMap;

use super::index::Index;
use super::shapes::words_of;
use crate::{Entry, Making};

/// A replay waits a little longer than this for what an action has set off.
const PROMPT_MS: i64 = 400;
/// So many alike in one step follow the keys or the frames, and not the script.
const ROUTINE: usize = 3;
const TELEMETRY_WORDS: [&str; 11] =
    ["analytics", "telemetry", "metrics", "track", "collect", "beacon", "rum", "log", "logs", "ping", "heartbeat"];

/// For each entry: whether a replay must send it, and just once. It is so if an action set off each write to its
/// address at once.
pub(crate) fn owed_writes(entries: &[Entry], index: &Index, making: &Making) -> Vec<bool> {
    let is_prompt = |entry: &Entry| {
        making.acted_at(entry.step).is_some_and(|acted_ms| (0..=PROMPT_MS).contains(&(entry.started_ms - acted_ms)))
    };
    let mut by_address = FxHashMap::<_, Vec<usize>>::default();
    for &write in &index.writes {
        by_address.entry(entries[write].request.url.split('?').next().unwrap_or_default()).or_default().push(write);
    }
    let mut owed = vec![false; entries.len()];
    for (address, writes) in by_address {
        let words = words_of(address.trim_end_matches('/').rsplit('/').next().unwrap_or_default());
        let is_telemetry = matches!(&words[..], [word] if TELEMETRY_WORDS.contains(&word.as_str()));
        let mut by_step = writes.chunk_by(|one, other| entries[*one].step == entries[*other].step);
        if !is_telemetry && by_step.all(|all| all.len() < ROUTINE) && writes.iter().all(|it| is_prompt(&entries[*it])) {
            writes.into_iter().for_each(|write| owed[write] = true);
        }
    }
    owed
}
