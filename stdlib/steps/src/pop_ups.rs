//! Keeping the words of a pop-up, which an interrupt has cleared, out of a case's assertions.

use std::collections::HashSet;

use truetap_driver::{ElementId, Screen};
use truetap_locate::{Phrase, fold};

use crate::Tester;

/// The folded lines of pop-ups that have been cleared.
#[derive(Default)]
pub(crate) struct PopUpLines(HashSet<String>);

impl PopUpLines {
    /// A pop-up is the largest part of the `earlier` screen, around its trigger, that has no words `now`.
    pub fn add(&mut self, triggers: &[ElementId], earlier: &Screen, now: &Screen) {
        let remaining: HashSet<String> = now.lines().iter().map(|line| fold(&line.text)).collect();
        for trigger in triggers {
            let emptied = earlier.lineage(*trigger).map(|it| it.id).take_while(|id| now.text_in(*id).is_empty());
            let lines = earlier.lines_in(emptied.last().unwrap_or(*trigger));
            self.0.extend(lines.iter().map(|line| fold(&line.text)).filter(|line| !remaining.contains(line)));
        }
    }

    pub fn hold(&self, phrase: &Phrase) -> bool {
        self.0.iter().any(|line| phrase.is_in(line))
    }
}

impl Tester {
    /// Whether the words have appeared since the last action, other than in a pop-up.
    pub(crate) fn has_appeared(&self, phrase: &Phrase, within: Option<&[ElementId]>) -> bool {
        let pop_ups = &self.last.pop_ups;
        let came_elsewhere = || self.sightings.new_lines().any(|line| phrase.is_in(line) && !pop_ups.0.contains(line));
        self.sightings.appeared(phrase, within) && (!pop_ups.hold(phrase) || came_elsewhere())
    }

    /// While an interrupt runs, keeps the lines that have come since its last action.
    pub(crate) fn keep_lines_meanwhile(&mut self) {
        if let Some(lines) = &mut self.lines_meanwhile {
            lines.extend(self.sightings.new_lines().map(str::to_owned));
        }
    }

    /// Whether the words came while an interrupt ran. They may be its doing or the last action's, so they can fail a
    /// case but never pass one.
    pub(crate) fn came_meanwhile(&self, phrase: &Phrase) -> bool {
        self.last.lines_meanwhile.iter().any(|line| phrase.is_in(line) && !self.last.pop_ups.0.contains(line))
    }

    /// Whether the case is sure to have seen the words, other than in a pop-up.
    pub(crate) fn has_seen(&self, phrase: &Phrase) -> bool {
        self.sightings.ever_saw(phrase) && !self.pop_ups.hold(phrase)
    }
}
