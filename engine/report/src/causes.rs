//! The cases of a run that have one cause.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use truetap_evidence::{CaseRecord, Cause};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CauseGroup {
    pub cause: Cause,
    pub summary: String,
    /// Places among the run's cases.
    pub cases: Vec<usize>,
}

/// The largest first.
pub fn group_by_cause(cases: &[Arc<CaseRecord>]) -> Vec<CauseGroup> {
    let mut by_cause = std::collections::BTreeMap::<_, Vec<usize>>::new();
    for (place, diagnosis) in cases.iter().enumerate().filter_map(|(place, it)| Some((place, it.diagnosis.as_ref()?))) {
        by_cause.entry((diagnosis.cause, diagnosis.summary.clone())).or_default().push(place);
    }
    let mut groups: Vec<_> =
        by_cause.into_iter().map(|((cause, summary), cases)| CauseGroup { cause, summary, cases }).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.cases.len()));
    groups
}
