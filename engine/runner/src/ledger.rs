//! What each case rested on when it last ran, so that a change reruns only the cases that it touches.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use parking_lot::Mutex;
use truetap_bindings::Part;
use truetap_evidence::{CaseRecord, Reason};
use truetap_report::{RunInfo, RunResult};

use crate::{Case, Plan};

struct Entry {
    digest: u64,
    used: BTreeSet<Part>,
    /// Its name and verdict only.
    ended: Arc<CaseRecord>,
}

#[derive(Default)]
pub struct Ledger(Mutex<HashMap<(String, String), Entry>>);

fn digest(plan: &Plan, case: &Case, used: &BTreeSet<Part>) -> u64 {
    let (library, settings, mut hasher) = (&plan.library, &plan.settings, DefaultHasher::new());
    library.digest_of_case(&case.test, case.row, &case.persona).hash(&mut hasher);
    used.iter().for_each(|part| library.digest_of_part(part).hash(&mut hasher));
    case.obstacle.as_ref().map(|(_, failure)| &failure.message).hash(&mut hasher);
    let ignored: Vec<String> = settings.ignore_requests.iter().map(ToString::to_string).collect();
    (&settings.base_url, settings.timeout, settings.limit, settings.dead_tap as u8, ignored, &settings.params)
        .hash(&mut hasher);
    hasher.finish()
}

impl Entry {
    fn holds_for(&self, plan: &Plan, case: &Case) -> bool {
        self.digest == digest(plan, case, &self.used)
    }
}

impl Ledger {
    pub(crate) fn note(&self, plan: &Plan, case: &Case, used: BTreeSet<Part>, record: &CaseRecord) {
        if record.reason == Some(Reason::Cancelled) {
            return;
        }
        let (name, verdict, reason) = (record.name.clone(), record.verdict, record.reason);
        let ended = Arc::new(CaseRecord { name, verdict, reason, ..CaseRecord::default() });
        self.0.lock().insert(case.identity(), Entry { digest: digest(plan, case, &used), used, ended });
    }

    /// The plan with only the cases that are new or have changed.
    pub fn touched(&self, plan: &Plan) -> Plan {
        let mut entries = self.0.lock();
        let mut earlier = std::mem::take(&mut *entries);
        entries.extend(plan.cases.iter().filter_map(|case| earlier.remove_entry(&case.identity())));
        plan.narrowed(|case| entries.get(&case.identity()).is_none_or(|entry| !entry.holds_for(plan, case)))
    }

    /// The latest verdict of each of the plan's cases. One that has changed since has none.
    pub fn standing(&self, plan: &Plan) -> RunResult {
        let entries = self.0.lock();
        let latest = |case: &Case| {
            let entry = entries.get(&case.identity()).filter(|entry| entry.holds_for(plan, case));
            entry.map(|entry| entry.ended.clone()).unwrap_or_default()
        };
        RunResult::new(RunInfo::default(), 0, plan.cases.iter().map(latest).collect())
    }
}
