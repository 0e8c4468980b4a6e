//! Choosing the successor of a remembered element, and every reason not to.

use truetap_types::Fingerprint;

use crate::identity::{has_own_id, objection};
use crate::likeness::is_same_row;
use crate::meaning::change_of_meaning;
use crate::remembered::steady;
use crate::{Crowd, Likeness, Remembered, Trait, Weights};

#[derive(Debug, Clone, PartialEq)]
pub struct Relocated {
    /// Its place among the candidates.
    pub index: usize,
    pub score: f64,
    pub likeness: Likeness,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Refusal {
    pub grounds: Grounds,
    /// The one that came nearest.
    pub nearest: Option<Relocated>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grounds {
    NothingAlike,
    RowGone,
    WasBeside,
    /// It is in a list, where another label makes it another item.
    OtherItem,
    /// It is under other headings, or among other words.
    Elsewhere,
    /// How its label differs.
    OtherMeaning(&'static str),
    /// With the place of the other.
    Tie(usize),
}

struct Contest<'a> {
    old: &'a Remembered,
    candidates: &'a [Fingerprint],
    likenesses: Vec<Likeness>,
    /// For each rival, with each candidate.
    of_rivals: Vec<Vec<Likeness>>,
    weights: &'a Weights,
}

pub fn relocate(old: &Remembered, candidates: &[Fingerprint], weights: &Weights) -> Result<Relocated, Box<Refusal>> {
    let crowd = Crowd::of(candidates);
    let of_rivals = old.rivals.iter().map(|rival| crowd.likenesses(rival, false)).collect();
    let likenesses = crowd.likenesses(&old.element, old.namesakes == Some(0));
    Contest { old, candidates, likenesses, of_rivals, weights }.decide()
}

/// An element and its wrapper are no rivals.
fn are_nested(one: &Fingerprint, other: &Fingerprint) -> bool {
    let is_inside = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
    !one.path.is_empty()
        && !other.path.is_empty()
        && one.row == other.row
        && (is_inside(&one.path, &other.path) || is_inside(&other.path, &one.path))
}

impl Contest<'_> {
    fn relocated(&self, index: usize) -> Relocated {
        Relocated { index, score: self.likenesses[index].score(self.weights), likeness: self.likenesses[index].clone() }
    }

    fn decide(&self) -> Result<Relocated, Box<Refusal>> {
        let mut ranked: Vec<_> = (0..self.candidates.len()).map(|index| self.relocated(index)).collect();
        ranked.sort_by(|one, other| other.score.total_cmp(&one.score));
        let refuse =
            |grounds, nearest: Option<&Relocated>| Err(Box::new(Refusal { grounds, nearest: nearest.cloned() }));
        let mut eligible = ranked.iter().filter(|it| self.disqualification(it.index).is_none());
        let Some(best) = eligible.next().filter(|best| best.score >= self.weights.floor) else {
            let first = ranked.first();
            let is_row_gone =
                !self.old.element.row.is_empty() && !self.candidates.iter().any(|it| self.is_in_its_row(it));
            let grounds =
                first.filter(|it| it.score >= self.weights.floor).and_then(|it| self.disqualification(it.index));
            let grounds = grounds.filter(|it| *it != Grounds::RowGone).unwrap_or(Grounds::NothingAlike);
            return refuse(if is_row_gone { Grounds::RowGone } else { grounds }, first);
        };
        let chosen = &self.candidates[best.index];
        if let Some(change) = change_of_meaning(&self.old.element.label, &chosen.label) {
            return refuse(Grounds::OtherMeaning(change), Some(best));
        }
        // Only memory's labels are sure to include icons and accessible names.
        if self.old.namesakes.is_some() && chosen.label.is_empty() && !self.old.element.label.is_empty() {
            return refuse(Grounds::OtherMeaning("has lost its label"), Some(best));
        }
        let mut close = eligible.take_while(|it| it.score > best.score - self.weights.margin);
        match close.find(|it| !are_nested(chosen, &self.candidates[it.index])) {
            Some(rival) => refuse(Grounds::Tie(rival.index), Some(best)),
            None => Ok(best.clone()),
        }
    }

    /// A list of one is not known for a list, but still has the row's words.
    fn is_in_its_row(&self, new: &Fingerprint) -> bool {
        let old = &self.old.element;
        let is_near = |text: &String| new.neighbours.split(" | ").any(|it| it == text);
        let has_no_twin = || self.candidates.iter().filter(|it| it.label == new.label).count() == 1;
        old.row.is_empty()
            || is_same_row(old, new)
            || has_own_id(old, new)
            || (new.row.is_empty() && is_near(&old.row[0]) && has_no_twin())
    }

    fn disqualification(&self, index: usize) -> Option<Grounds> {
        let (new, likeness) = (&self.candidates[index], &self.likenesses[index]);
        match () {
            () if !self.is_in_its_row(new) => Some(Grounds::RowGone),
            () if self.was_listed_beside(new) || self.may_be_a_rival(index) => Some(Grounds::WasBeside),
            () if self.has_only_its_place(new, likeness) => Some(Grounds::OtherItem),
            () => objection(&self.old.element, new, likeness),
        }
    }

    /// One of several blank swatches is not known by where it stands.
    fn has_only_its_place(&self, new: &Fingerprint, likeness: &Likeness) -> bool {
        let old = &self.old.element;
        let is_marked =
            [Trait::RareClass, Trait::SameName, Trait::SameAddress].iter().any(|it| likeness.of(*it) >= 1.0);
        let is_one_of_several = old.label.is_empty() && old.row.is_empty() && self.old.namesakes > Some(0);
        is_one_of_several && !is_marked && !has_own_id(old, new)
    }

    fn was_listed_beside(&self, new: &Fingerprint) -> bool {
        let own: Vec<_> = Remembered::marks_of(&self.old.element).collect();
        Remembered::marks_of(new).any(|mark| !own.contains(&mark) && self.old.beside.contains(&mark))
    }

    /// A neighbour may have slid into the old one's place, under the same label or a new one. That is ruled out if the
    /// candidate is more like the old one in itself, or if the neighbour is still to be found.
    fn may_be_a_rival(&self, index: usize) -> bool {
        let weights = self.weights;
        let is_namesake =
            |it: &&Fingerprint| steady(&it.label) == steady(&self.old.element.label) && self.is_in_its_row(it);
        let has_lost_a_namesake = is_namesake(&&self.candidates[index])
            && self.old.namesakes.is_some_and(|before| self.candidates.iter().filter(is_namesake).count() <= before);
        let unlisted = self.old.namesakes.unwrap_or(0) > self.old.rivals.iter().filter(is_namesake).count();
        let claims_it = |(rival, likenesses): (&Fingerprint, &Vec<Likeness>)| {
            let own_score = |likeness: &Likeness| likeness.own_score(weights, !rival.neighbours.is_empty());
            let (own, claim) = (own_score(&self.likenesses[index]), own_score(&likenesses[index]));
            let is_it = |(other, likeness): (usize, &Likeness)| {
                let is_in_place =
                    likeness.of(Trait::SamePath) > 0.0 && !self.was_listed_beside(&self.candidates[other]);
                other != index
                    && own_score(likeness) >= claim - weights.margin
                    && (is_in_place || likeness.score(weights) >= weights.floor)
            };
            let may_have_gone =
                (has_lost_a_namesake && is_namesake(&rival)) || !likenesses.iter().enumerate().any(is_it);
            claim > own + weights.margin || (claim > own - weights.margin && may_have_gone)
        };
        (has_lost_a_namesake && unlisted) || self.old.rivals.iter().zip(&self.of_rivals).any(claims_it)
    }
}
