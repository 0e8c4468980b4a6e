//! Choosing among candidates. What still ties is left for the caller to refuse.

use rustc_hash::FxHashSet;
use truetap_driver::{ElementId, Measure, Role, State};

use crate::fit::Fit;
use crate::gather::Candidate;
use crate::order::screen_order;
use crate::phrase::Reading;
use crate::purpose::Purpose;
use crate::scene::{Need, Scene};

/// Past this many, matches are neither checked for cover nor sorted by place.
pub(crate) const MOST_MEASURED: usize = 500;

fn is_worth_measuring(candidates: &[Candidate]) -> bool {
    (2..=MOST_MEASURED).contains(&candidates.len())
}

impl<'a> Scene<'a> {
    /// The best candidates, in screen order; or the one of them that the reading counts to.
    pub(crate) fn rank(
        &self,
        mut candidates: Vec<Candidate<'a>>,
        reading: &Reading,
        purpose: Purpose,
    ) -> Result<Vec<ElementId>, Need> {
        let nth = reading.query.nth;
        keep_best(&mut candidates, |it| (it.fit.is_whole(), it.fit > Fit::Mention, it.suit, it.likeness));
        if reading.label.is_some() && nth.is_none() {
            self.break_ties(&mut candidates, purpose)?;
        }
        let keeps_all = matches!(purpose, Purpose::Count | Purpose::See) && nth.is_none();
        if keeps_all || !is_worth_measuring(&candidates) {
            return Ok(nth_of(ids(&candidates), nth));
        }
        self.require_measures(ids(&candidates))?;
        let placed = ids(&candidates).into_iter().filter_map(|id| Some((id, self.measure(id)?)));
        let mut placed: Vec<(ElementId, Measure)> = placed.collect();
        // Counting skips what is covered only when a dialog has taken over, or an open menu would shift the numbers.
        if nth.is_none() || placed.iter().all(|(id, measure)| measure.covered || self.is_on_top(*id)) {
            keep_best(&mut placed, |(_, measure)| !measure.covered);
        }
        screen_order(&mut placed);
        Ok(nth_of(placed.into_iter().map(|(id, _)| id).collect(), nth))
    }

    fn break_ties(&self, candidates: &mut Vec<Candidate<'a>>, purpose: Purpose) -> Result<(), Need> {
        if purpose.acts() && is_worth_measuring(candidates) {
            self.require_measures(ids(candidates))?;
            keep_best(candidates, |it| self.measure(it.element.id).map(|measure| !measure.covered));
        }
        keep_best(candidates, |it| it.fit);
        if purpose != Purpose::Anchor {
            self.keep_one_link_per_address(candidates);
        }
        Ok(())
    }

    fn keep_one_link_per_address(&self, candidates: &mut Vec<Candidate<'a>>) {
        let address = |it: &Candidate<'a>| self.control_around(it.element).and_then(|link| link.address.as_deref());
        // A picture often has badges and buttons laid over it, so the words are kept.
        candidates.sort_by_key(|it| address(it).is_some() && it.element.role == Role::Image);
        let mut seen = FxHashSet::default();
        candidates.retain(|it| address(it).is_none_or(|address| seen.insert(address)));
    }

    fn is_on_top(&self, element: ElementId) -> bool {
        self.screen.lineage(element).any(|at| at.role == Role::Dialog || at.is(State::NOTICE))
    }
}

pub(crate) fn ids(candidates: &[Candidate]) -> Vec<ElementId> {
    candidates.iter().map(|candidate| candidate.element.id).collect()
}

pub(crate) fn keep_best<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let best = items.iter().map(&key).max();
    items.retain(|item| Some(key(item)) == best);
}

pub(crate) fn nth_of(elements: Vec<ElementId>, nth: Option<i64>) -> Vec<ElementId> {
    let Some(nth) = nth else { return elements };
    let index = if nth < 0 { elements.len() as i64 + nth } else { nth - 1 };
    usize::try_from(index).ok().and_then(|index| elements.get(index).copied()).into_iter().collect()
}
