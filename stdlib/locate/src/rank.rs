//! Choosing among candidates. What still ties is left for the caller to refuse.

use rustc_hash::FxHashSet;
use truetap_driver::{ElementId, Role, State};

use crate::fit::Fit;
use crate::gather::Candidate;
use crate::order::screen_order;
use crate::phrase::Reading;
use crate::purpose::Purpose;
use crate::scene::{Need, Scene};

/// Past this many, matches are neither checked for cover nor sorted by place.
pub(crate) const MOST_MEASURED: usize = 500;

impl<'a> Scene<'a> {
    /// Links to one address are one match, so the one that is kept should be within reach.
    pub(crate) fn put_uncovered_first(
        &self,
        candidates: &mut Vec<Candidate<'a>>,
        purpose: Purpose,
    ) -> Result<(), Need> {
        keep_best(candidates, |it| (it.fit.is_whole(), it.suit));
        if purpose.acts() && (2..=MOST_MEASURED).contains(&candidates.len()) {
            self.require_measures(ids(candidates))?;
            keep_best(candidates, |it| self.measure(it.element.id).map(|measure| !measure.covered));
        }
        keep_best(candidates, |it| it.fit);
        let mut addresses = FxHashSet::default();
        let address = |it: &Candidate<'a>| self.control_around(it.element).and_then(|link| link.address.as_deref());
        if purpose != Purpose::Anchor {
            candidates.sort_by_key(|it| address(it).is_some() && it.element.role == Role::Image);
            candidates.retain(|it| address(it).is_none_or(|address| addresses.insert(address)));
        }
        Ok(())
    }

    pub(crate) fn rank(
        &self,
        mut candidates: Vec<Candidate<'a>>,
        reading: &Reading,
        purpose: Purpose,
    ) -> Result<Vec<ElementId>, Need> {
        keep_best(&mut candidates, |it| (it.fit.is_whole(), it.fit > Fit::Mention, it.suit));
        let wants_one = !matches!(purpose, Purpose::Count | Purpose::See);
        if !(2..=MOST_MEASURED).contains(&candidates.len()) || (!wants_one && reading.query.nth.is_none()) {
            return Ok(nth_of(ids(&candidates), reading.query.nth));
        }
        self.require_measures(ids(&candidates))?;
        let mut placed: Vec<_> =
            candidates.iter().filter_map(|it| Some((it.element.id, self.measure(it.element.id)?))).collect();
        // Counting skips what is covered only when a dialog has taken over, or a menu would shift the numbers.
        let is_on_top =
            |id: ElementId| self.screen.lineage(id).any(|at| at.role == Role::Dialog || at.is(State::NOTICE));
        let mut uncovered = placed.iter().filter(|(_, measure)| !measure.covered).peekable();
        if uncovered.peek().is_some() && (reading.query.nth.is_none() || uncovered.all(|(id, _)| is_on_top(*id))) {
            placed.retain(|(_, measure)| !measure.covered);
        }
        screen_order(&mut placed);
        Ok(nth_of(placed.into_iter().map(|(id, _)| id).collect(), reading.query.nth))
    }
}

pub(crate) fn ids(candidates: &[Candidate]) -> Vec<ElementId> {
    candidates.iter().map(|candidate| candidate.element.id).collect()
}

pub(crate) fn keep_best<'a, K: Ord>(candidates: &mut Vec<Candidate<'a>>, key: impl Fn(&Candidate<'a>) -> K) {
    let best = candidates.iter().map(&key).max();
    candidates.retain(|candidate| Some(key(candidate)) == best);
}

fn nth_of(elements: Vec<ElementId>, nth: Option<i64>) -> Vec<ElementId> {
    let Some(nth) = nth else { return elements };
    let index = if nth < 0 { elements.len() as i64 + nth } else { nth - 1 };
    usize::try_from(index).ok().and_then(|index| elements.get(index).copied()).into_iter().collect()
}
