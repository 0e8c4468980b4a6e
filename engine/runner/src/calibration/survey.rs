//! What one run of the cases has found of each mock.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use truetap_evidence::{CaseRecord, MockRecord};
use truetap_steps::{Sounding, Soundings, StandIn};
use truetap_types::Site;

pub(crate) struct Survey {
    sends_writes: bool,
    stand_ins: Arc<[StandIn]>,
    /// Of each case's latest attempt, by the case's order.
    attempts: Mutex<BTreeMap<usize, Soundings>>,
}

pub(super) type Traffic = BTreeMap<usize, Vec<Sounding>>;

/// One rule in one case.
pub(super) struct Use<'a> {
    pub record: &'a MockRecord,
    /// All of the case's.
    pub soundings: &'a [Sounding],
    rule: usize,
}

impl Survey {
    pub(super) fn new(sends_writes: bool, stand_ins: Vec<StandIn>) -> Survey {
        Survey { sends_writes, stand_ins: stand_ins.into(), attempts: Mutex::default() }
    }

    pub fn begin_attempt(&self, order: usize) -> Soundings {
        let soundings = Soundings::new(self.sends_writes).with_stand_ins(self.stand_ins.clone());
        self.attempts.lock().insert(order, soundings.clone());
        soundings
    }

    pub(super) fn take(&self) -> Traffic {
        self.attempts.lock().iter().map(|(order, soundings)| (*order, soundings.take())).collect()
    }
}

impl<'a> Use<'a> {
    pub fn answered(&self) -> impl Iterator<Item = &'a Sounding> {
        self.soundings.iter().filter(|sounding| sounding.rule == Some(self.rule))
    }
}

/// Each `mock` call with its uses, in the order of files and lines.
pub(super) fn uses_by_site<'a>(
    cases: impl Iterator<Item = &'a CaseRecord>,
    traffic: &'a Traffic,
) -> Vec<(&'a Site, Vec<Use<'a>>)> {
    let mut by_site: BTreeMap<(&str, u32, u32), Vec<Use>> = BTreeMap::new();
    for case in cases {
        let soundings = traffic.get(&case.order).map_or(&[][..], Vec::as_slice);
        for (rule, record) in case.mocks.iter().enumerate() {
            let Site { file, line, column } = &record.site;
            by_site.entry((file, *line, *column)).or_default().push(Use { record, soundings, rule });
        }
    }
    by_site.into_values().map(|uses| (&uses[0].record.site, uses)).collect()
}
