//! An element and its wrapper, the parts of one control, and a label and its field are each one match.

use rustc_hash::{FxHashMap, FxHashSet};
use truetap_driver::ElementId;

use crate::gather::Candidate;
use crate::scene::Scene;

impl<'a> Scene<'a> {
    pub(crate) fn merge(&self, candidates: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let mut merged: Vec<Candidate> = Vec::new();
        let mut places: FxHashMap<ElementId, usize> = FxHashMap::default();
        let merit = |it: &Candidate| (it.fit, it.suit, it.likeness);
        for candidate in candidates {
            let (whole, candidate) = self.as_whole(candidate);
            let place = *places.entry(whole).or_insert(merged.len());
            match merged.get_mut(place) {
                Some(known) if merit(&candidate) > merit(known) => *known = candidate,
                Some(_) => {}
                None => merged.push(candidate),
            }
        }

        // Of two that nest, the inner stays unless the outer is better.
        let standing = |it: &Candidate| (it.fit.is_whole(), it.suit, it.likeness);
        let mut dropped = FxHashSet::default();
        for inner in &merged {
            let outers = self.screen.lineage(inner.element.id).filter_map(|at| Some(&merged[*places.get(&at.id)?]));
            for outer in outers.filter(|outer| outer.element.id != inner.element.id) {
                dropped.insert(if standing(outer) > standing(inner) { inner.element.id } else { outer.element.id });
            }
        }
        merged.retain(|candidate| !dropped.contains(&candidate.element.id));
        merged
    }

    /// The control that a candidate is part of, and the candidate as it should be touched.
    fn as_whole(&self, candidate: Candidate<'a>) -> (ElementId, Candidate<'a>) {
        let control = self.control_around(candidate.element);
        let field = self.field_captioned_by(candidate.element).filter(|field| self.is_present(field));
        // In a card that is one big link, the words themselves are the safest place to touch.
        let compact = control.filter(|control| self.screen.lines_in(control.id).len() <= 1);
        let element = field.or(compact).unwrap_or(candidate.element);
        (field.or(control).unwrap_or(element).id, Candidate { element, ..candidate })
    }
}
