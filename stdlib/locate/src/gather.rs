//! Collecting what answers to one reading of a target.

use rustc_hash::FxHashSet;
use truetap_driver::{Element, ElementId, Selector, State};
use truetap_types::Relation;

use crate::fit::{Fit, Wanted};
use crate::phrase::Reading;
use crate::purpose::{Purpose, Suit};
use crate::roles::{Likeness, Noun};
use crate::scene::{Need, Scene};
use crate::search::Search;

/// An element, and how well it answers to a label.
pub(crate) type Match<'a> = (&'a Element, Fit);

#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub element: &'a Element,
    pub fit: Fit,
    pub suit: Suit,
    pub likeness: Likeness,
}

impl<'a> Scene<'a> {
    pub(crate) fn gather(
        &self,
        reading: &Reading,
        wanted: Option<&Wanted>,
        search: Search,
    ) -> Result<Vec<Candidate<'a>>, Need> {
        let pool = self.pool(reading)?;
        let Some(wanted) = wanted else { return Ok(self.gather_unnamed(&pool, reading, search.purpose)) };
        let mut matches = self.matches_for(reading, wanted, search)?;
        if pool.len() < self.elements.len() {
            matches = self.lift_into(&pool, matches);
        }
        matches.retain(|(element, _)| search.depth > 0 || self.is_in_scope(element));
        let candidates = matches.into_iter().filter_map(|(element, fit)| {
            let (element, likeness) = match reading.noun {
                Some(noun) => self.as_noun(element, noun)?,
                None => (element, Likeness::Same),
            };
            let (element, suit) = self.suit(element, search.purpose)?;
            Some(Candidate { element, fit, suit, likeness })
        });
        Ok(self.merge(candidates.collect()))
    }

    /// The elements that a reading's selectors, id and focus allow.
    fn pool(&self, reading: &Reading) -> Result<Vec<&'a Element>, Need> {
        let query = &reading.query;
        let mut pool = self.elements.clone();
        let selectors = [query.css.clone().map(Selector::Css), query.xpath.clone().map(Selector::XPath)];
        for selector in selectors.into_iter().flatten() {
            let selection = self.selection(selector)?;
            pool.retain(|element| selection.contains(&element.id));
        }
        if query.id.is_some() {
            let by_test_id = pool.iter().any(|element| element.test_id == query.id);
            pool.retain(|element| query.id == *if by_test_id { &element.test_id } else { &element.native_id });
        }
        pool.retain(|element| !reading.focused || element.is(State::FOCUSED));
        Ok(pool)
    }

    fn gather_unnamed(&self, pool: &[&'a Element], reading: &Reading, purpose: Purpose) -> Vec<Candidate<'a>> {
        // An empty box can still be read, and a hidden file field given a file.
        let may_be_unseen = reading.noun.is_none()
            && !reading.focused
            && matches!(purpose, Purpose::Read | Purpose::Region | Purpose::Upload)
            && !pool.iter().any(|element| self.is_present(element));
        let candidates = pool.iter().filter(|it| may_be_unseen || self.is_present(it)).filter_map(|&element| {
            let likeness = reading.noun.map_or(Some(Likeness::Same), |noun| self.likeness(element, noun))?;
            // A selector's matches are all equally meant, and are used as they are unless a field is needed.
            let (element, suit) =
                if purpose.wants_field() { self.suit(element, purpose)? } else { (element, Suit::Poor) };
            Some(Candidate { element, fit: Fit::Exact, suit, likeness })
        });
        let mut seen = FxHashSet::default();
        candidates.filter(|candidate| seen.insert(candidate.element.id)).collect()
    }

    /// What bears the label, and what only takes it from elsewhere: from a caption, a column, or its own contents.
    fn matches_for(&self, reading: &Reading, wanted: &Wanted, search: Search) -> Result<Vec<Match<'a>>, Need> {
        let mut matches = self.labelled(wanted, reading.noun == Some(Noun::Icon));
        matches.retain(|(_, fit)| *fit >= search.floor);
        let captions = matches.iter().filter(|(element, fit)| fit.is_whole() && self.is_loose_text(element));
        let captions: Vec<&Element> = captions.map(|(element, _)| *element).collect();
        let is_in_row = reading.query.relations.iter().any(|(relation, _)| *relation == Relation::Row);

        let mut implied = Vec::new();
        if search.purpose.wants_field() || reading.noun.is_some_and(Noun::is_field) {
            implied = self.fields_beside(wanted, &captions, search.purpose)?;
            if matches!(search.purpose, Purpose::Fill | Purpose::Tick) {
                // Text that merely holds a field is its caption only if it lies as one.
                matches.retain(|(element, _)| !element.labels.is_empty() || self.control_around(element).is_some());
            }
        } else if search.purpose == Purpose::Read && is_in_row {
            implied.extend(captions.iter().flat_map(|heading| self.cells_under(heading)));
        } else if search.purpose == Purpose::Anchor {
            implied.extend(self.elements.iter().filter(|it| self.holds_value(it, wanted)));
            if matches.is_empty() {
                implied.extend(self.elements.iter().filter(|it| self.spells_out(it, wanted)));
            }
        }
        matches.extend(implied.into_iter().map(|element| (element, Fit::Implied)));
        Ok(matches)
    }

    /// Each match becomes the element of the pool that it is in, or is the label of.
    fn lift_into(&self, pool: &[&Element], matches: Vec<Match<'a>>) -> Vec<Match<'a>> {
        let pool: FxHashSet<ElementId> = pool.iter().map(|element| element.id).collect();
        let lifted = matches.into_iter().filter_map(|(element, fit)| {
            let mut around = self.screen.lineage(element.id).chain(self.field_captioned_by(element));
            Some((around.find(|at| pool.contains(&at.id))?, fit))
        });
        lifted.collect()
    }
}
