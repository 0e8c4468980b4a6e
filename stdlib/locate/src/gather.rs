//! Collecting what answers to one reading of a target.

use rustc_hash::{FxHashMap, FxHashSet};
use truetap_driver::{Element, ElementId, Selector, State};

use crate::fit::{Fit, Wanted};
use crate::phrase::Reading;
use crate::purpose::Purpose;
use crate::roles::Noun;
use crate::scene::{Need, Scene};

#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub element: &'a Element,
    pub fit: Fit,
    /// How well it suits the purpose, then the noun.
    pub suit: (u8, u8),
}

#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub purpose: Purpose,
    /// The worst fit that will do.
    pub floor: Fit,
    pub depth: u8,
}

impl<'a> Scene<'a> {
    fn pool(&self, reading: &Reading) -> Result<Vec<&'a Element>, Need> {
        let query = &reading.query;
        let mut pool = self.elements.clone();
        for selector in query.css.clone().map(Selector::Css).into_iter().chain(query.xpath.clone().map(Selector::XPath))
        {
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

    pub(crate) fn gather(
        &self,
        reading: &Reading,
        wanted: Option<&Wanted>,
        search: Search,
    ) -> Result<Vec<Candidate<'a>>, Need> {
        let pool = self.pool(reading)?;
        let mut matches: Vec<(&Element, Fit)> = Vec::new();
        if let Some(wanted) = wanted {
            let present = self.elements.iter().filter(|element| self.is_present(element));
            let fits = present.filter_map(|element| {
                Some((*element, self.fit_of(element, wanted, reading.noun == Some(Noun::Icon))?))
            });
            matches.extend(fits.filter(|(_, fit)| *fit >= search.floor));
            if search.purpose.wants_field() || reading.noun.is_some_and(Noun::is_field) {
                let is_caption =
                    |(element, fit): &&(&Element, Fit)| fit.is_whole() && self.control_around(element).is_none();
                let captions: Vec<&Element> = matches.iter().filter(is_caption).map(|(element, _)| *element).collect();
                // Text that merely holds a field is its caption only if it lies as one.
                matches.retain(|(element, _)| {
                    search.purpose != Purpose::Fill && search.purpose != Purpose::Tick
                        || !element.labels.is_empty()
                        || self.control_around(element).is_some()
                });
                matches.extend(self.fields_beside(wanted, &captions)?.into_iter().map(|field| (field, Fit::Implied)));
            }
            if pool.len() < self.elements.len() {
                let pool: FxHashSet<ElementId> = pool.iter().map(|element| element.id).collect();
                let in_pool = |element: &Element| {
                    let field = self.control_around(element).and_then(|control| self.screen.get(control.captions?));
                    self.screen.lineage(element.id).chain(field).find(|at| pool.contains(&at.id))
                };
                matches = matches.into_iter().filter_map(|(element, fit)| Some((in_pool(element)?, fit))).collect();
            }
        } else {
            matches
                .extend(pool.iter().filter(|element| self.is_present(element)).map(|element| (*element, Fit::Exact)));
            // An empty box can still be read, and a hidden file field given a file.
            let selects = reading.noun.is_none() && !reading.focused;
            if matches.is_empty()
                && selects
                && matches!(search.purpose, Purpose::Read | Purpose::Region | Purpose::Upload)
            {
                matches.extend(pool.iter().map(|element| (*element, Fit::Exact)));
            }
        }
        let candidates = matches.into_iter().filter_map(|(element, fit)| {
            let (element, likeness) = match reading.noun {
                Some(noun) if wanted.is_some() => self.as_noun(element, noun)?,
                Some(noun) => Some((element, self.likeness(element, noun))).filter(|(_, likeness)| *likeness > 0)?,
                None => (element, 0),
            };
            let (used, suit) = self.suit(element, search.purpose)?;
            // A selector's matches are all equally meant, and are read as they are.
            let as_selected = wanted.is_none() && !search.purpose.wants_field();
            Some(if as_selected {
                Candidate { element, fit, suit: (0, likeness) }
            } else {
                Candidate { element: used, fit, suit: (suit, likeness) }
            })
        });
        let mut candidates: Vec<Candidate> = candidates.collect();
        if wanted.is_none() {
            let mut seen = FxHashSet::default();
            candidates.retain(|candidate| seen.insert(candidate.element.id));
        }
        Ok(candidates)
    }

    /// An element and its wrapper, the parts of one control, and a label and its field are each one match.
    pub(crate) fn merge_wrappers(&self, candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let mut merged: Vec<Candidate> = Vec::new();
        let mut places: FxHashMap<ElementId, usize> = FxHashMap::default();
        for candidate in candidates {
            let control = self.control_around(candidate.element);
            let field =
                control.and_then(|control| self.screen.get(control.captions?)).filter(|field| self.is_present(field));
            // In a card that is one big link, the words themselves are the safest place to touch.
            let is_compact = |control: &&Element| self.screen.lines_in(control.id).len() <= 1;
            let element = field.or(control.filter(is_compact)).unwrap_or(candidate.element);
            let candidate = Candidate { element, ..candidate };
            match places.get(&field.or(control).unwrap_or(element).id) {
                Some(&place) if (candidate.fit, candidate.suit) > (merged[place].fit, merged[place].suit) => {
                    merged[place] = candidate
                }
                Some(_) => {}
                None => {
                    places.insert(field.or(control).unwrap_or(element).id, merged.len());
                    merged.push(candidate);
                }
            }
        }
        let standing = |it: &Candidate| (it.fit.is_whole(), it.suit);
        let mut dropped = FxHashSet::default();
        for inner in &merged {
            for outer in self
                .screen
                .lineage(inner.element.id)
                .skip(1)
                .filter_map(|at| places.get(&at.id).map(|place| &merged[*place]))
            {
                if outer.element.id != inner.element.id {
                    dropped.insert(if standing(outer) > standing(inner) { inner.element.id } else { outer.element.id });
                }
            }
        }
        merged.retain(|candidate| !dropped.contains(&candidate.element.id));
        merged
    }
}
