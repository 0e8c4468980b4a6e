//! All that a replay has given the app, in which a value can be looked for quickly.

use memchr::memmem::Finder;

use crate::Entry;

/// A longer body is searched where it lies, and not copied.
const LONGEST_COPIED: usize = 4096;

#[derive(Default)]
pub(crate) struct Served {
    /// One search of this is far quicker than one of each of its pieces.
    text: Vec<u8>,
    /// Where each piece ends, and its time in the recording.
    pieces: Vec<(usize, i64)>,
    long_bodies: Vec<usize>,
}

impl Served {
    pub fn add(&mut self, bytes: &[u8], at_ms: i64) {
        self.text.extend_from_slice(bytes);
        self.text.push(b'\n');
        self.pieces.push((self.text.len(), at_ms));
    }

    pub fn add_reply(&mut self, entries: &[Entry], number: usize) {
        let Some(reply) = entries[number].reply() else { return };
        let is_long = reply.body.len() > LONGEST_COPIED;
        self.long_bodies.extend(is_long.then_some(number));
        reply.headers.iter().for_each(|(_, value)| self.text.extend(value.bytes().chain([b'\n'])));
        self.add(if is_long { &[] } else { &reply.body }, entries[number].started_ms);
    }

    /// When in the recording the value was first given, if it has been.
    pub fn time_of(&self, value: &str, entries: &[Entry]) -> Option<i64> {
        let finder = Finder::new(value);
        let piece = finder.find(&self.text).map(|at| self.pieces[self.pieces.partition_point(|(end, _)| *end <= at)].1);
        let has_it = |entry: &&Entry| entry.reply().is_some_and(|reply| finder.find(&reply.body).is_some());
        let body = self.long_bodies.iter().map(|number| &entries[*number]).find(has_it);
        piece.into_iter().chain(body.map(|entry| entry.started_ms)).min()
    }
}
