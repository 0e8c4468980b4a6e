//! How many cases ended in each verdict.

use serde::{Deserialize, Serialize};
use truetap_evidence::Verdict;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Counts {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub uncertain: usize,
    pub excluded: usize,
    pub broken: usize,
    pub never_ran: usize,
}

impl Counts {
    pub fn add(&mut self, verdict: Verdict) {
        self.total += 1;
        *self.slot(verdict) += 1;
    }

    pub fn of(mut self, verdict: Verdict) -> usize {
        *self.slot(verdict)
    }

    /// The denominator of the pass rate.
    pub fn executable(self) -> usize {
        Verdict::ALL.into_iter().filter(|verdict| verdict.is_executable()).map(|verdict| self.of(verdict)).sum()
    }

    fn slot(&mut self, verdict: Verdict) -> &mut usize {
        match verdict {
            Verdict::Passed => &mut self.passed,
            Verdict::Failed => &mut self.failed,
            Verdict::Uncertain => &mut self.uncertain,
            Verdict::Excluded => &mut self.excluded,
            Verdict::Broken => &mut self.broken,
            Verdict::NeverRan => &mut self.never_ran,
        }
    }
}

impl FromIterator<Verdict> for Counts {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Counts {
        let mut counts = Counts::default();
        verdicts.into_iter().for_each(|verdict| counts.add(verdict));
        counts
    }
}
