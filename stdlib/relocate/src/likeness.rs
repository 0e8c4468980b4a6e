//! How alike a remembered element and one of today's are.

use rustc_hash::FxHashMap;
use truetap_types::Fingerprint;

use crate::profile::{Profile, Set, dice};
use crate::{Trait, Weights};

/// At this distance two places are about a third as alike as the same one.
const NEAR_POINTS: f64 = 400.0;
/// A move up or down begins to count against an element at the first, and counts in full at the second.
const FAR_POINTS: [f64; 2] = [100.0, 2000.0];
/// What is further down moves more, since all that is above it may have grown. At this depth a move counts half.
const DEPTH_POINTS: f64 = 300.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Likeness(pub [f64; Trait::COUNT]);

/// Today's candidates, and how common each of their classes and words is.
pub struct Crowd<'a> {
    pub(crate) profiles: Vec<Profile<'a>>,
    classes: FxHashMap<String, usize>,
    markup_words: FxHashMap<String, usize>,
}

impl Likeness {
    pub fn of(&self, it: Trait) -> f64 {
        self.0[it as usize]
    }

    pub fn score(&self, weights: &Weights) -> f64 {
        self.0.iter().zip(weights.of_traits).map(|(degree, weight)| degree * weight).sum()
    }

    /// The score of its own traits. The words around it are added where they are what tells namesakes apart.
    pub(crate) fn own_score(&self, weights: &Weights, with_neighbours: bool) -> f64 {
        let counted = Trait::all().filter(|it| it.is_own() || (with_neighbours && *it == Trait::SameNeighbours));
        counted.map(|it| self.of(it) * weights.of_traits[it as usize]).sum()
    }

    /// The traits that count for it, or against it, the weightiest first.
    pub fn reasons(&self, weights: &Weights, are_for: bool) -> Vec<&'static str> {
        let is_implied = |it: Trait| match it {
            Trait::SimilarLabel => self.of(Trait::SameLabel) > 0.0,
            Trait::SimilarAddress => self.of(Trait::SameAddress) > 0.0,
            Trait::SameFamily => self.of(Trait::SameKind) > 0.0,
            Trait::RareWordInMarkup => {
                self.of(Trait::SameId) + self.of(Trait::SameName) + self.of(Trait::RareClass) > 0.0
            }
            _ => false,
        };
        let weight = |it: Trait| self.of(it) * weights.of_traits[it as usize];
        let mut said: Vec<_> =
            Trait::all().filter(|&it| self.of(it) >= 0.5 && !is_implied(it) && (weight(it) > 0.0) == are_for).collect();
        said.sort_by(|one, other| weight(*other).abs().total_cmp(&weight(*one).abs()));
        said.into_iter().map(Trait::words).collect()
    }
}

/// How near they are, how far, and how alike in size.
fn compare_boxes(old: [i32; 4], new: [i32; 4]) -> [f64; 3] {
    let ([x, y, width, height], [new_x, new_y, new_width, new_height]) = (old.map(f64::from), new.map(f64::from));
    let across = (x + width / 2.0 - new_x - new_width / 2.0).abs();
    let down = (y + height / 2.0 - new_y - new_height / 2.0).abs() / (1.0 + y.min(new_y).max(0.0) / DEPTH_POINTS);
    let ratio = |one: f64, other: f64| one.min(other).max(0.0) / one.max(other).max(1.0);
    let far = (down.max(1.0) / FAR_POINTS[0]).ln() / (FAR_POINTS[1] / FAR_POINTS[0]).ln();
    [
        (-across.hypot(down) / NEAR_POINTS).exp(),
        far.clamp(0.0, 1.0),
        ratio(width, new_width) * ratio(height, new_height),
    ]
}

/// Most of the words that told the old row from the others; and always the first, and any record's number.
pub(crate) fn is_same_row(old: &Fingerprint, new: &Fingerprint) -> bool {
    let is_there = |text: &&String| new.row.iter().any(|it| truetap_locate::fold(it) == truetap_locate::fold(text));
    let is_record_number =
        |text: &&String| text.split([' ', '#']).any(|it| it.len() >= 3 && it.bytes().all(|it| it.is_ascii_digit()));
    old.row.first().is_some_and(|first| is_there(&first))
        && old.row.iter().filter(is_record_number).all(|it| is_there(&it))
        && old.row.iter().filter(is_there).count() * 2 > old.row.len()
}

impl<'a> Crowd<'a> {
    pub fn of(candidates: &'a [Fingerprint]) -> Crowd<'a> {
        let profiles: Vec<_> = candidates.iter().map(Profile::of).collect();
        let count = |pieces: for<'p> fn(&'p Profile) -> &'p Set| {
            let mut counts = FxHashMap::default();
            profiles.iter().flat_map(pieces).for_each(|piece| *counts.entry(piece.clone()).or_default() += 1);
            counts
        };
        Crowd { classes: count(|it| &it.classes), markup_words: count(|it| &it.markup_words), profiles }
    }

    /// With each candidate in turn. `was_sole` says that no other element had the old one's label.
    pub fn likenesses(&self, old: &Fingerprint, was_sole: bool) -> Vec<Likeness> {
        let old = Profile::of(old);
        let is_sole = was_sole && self.profiles.iter().filter(|it| old.has_label_of(it)).count() == 1;
        self.profiles.iter().map(|new| self.compare(&old, new, is_sole)).collect()
    }

    fn compare(&self, old: &Profile, new: &Profile, is_sole: bool) -> Likeness {
        let (was, is) = (old.print, new.print);
        let flag = |holds: bool| f64::from(holds);
        let same = |one: &str, other: &str| !one.is_empty() && one == other;
        let rarest = |one: &Set, other: &Set, counts: &FxHashMap<String, usize>| {
            one.intersection(other).map(|piece| 1.0 / (counts[piece] as f64).sqrt()).fold(0.0, f64::max)
        };
        let same_label = old.has_label_of(new);
        let label = if same_label { 1.0 } else { dice(&old.trigrams, &new.trigrams) };
        let other_label = flag(old.has_label() && new.has_label()) * (1.0 - label);
        let address = if same(&old.address, &new.address) { 1.0 } else { dice(&old.address_words, &new.address_words) };
        let other_address = flag(!old.address.is_empty() && !new.address.is_empty()) * (1.0 - address);
        let same_row = is_same_row(was, is);
        // A row may be anywhere in its list, and hand a numbered id on to another.
        let [near, far, size] = was.rect.zip(is.rect).map_or([0.0; 3], |(old, new)| compare_boxes(old, new));
        let (near, far) = if same_row { (1.0, 0.0) } else { (near, far) };
        let counts = |id: &str| !((was.is_item || !was.row.is_empty()) && id.ends_with(|it: char| it.is_ascii_digit()));
        let ids = [(&was.test_id, &is.test_id), (&was.id, &is.id)].into_iter().filter(|(old, _)| counts(old));
        let (same_id, same_name) = (ids.clone().any(|(old, new)| same(old, new)), same(&was.name, &is.name));
        let other_id = ids.chain([(&was.name, &is.name)]).any(|(old, new)| !old.is_empty() && !new.is_empty());
        let is_other_thing = !same_id && !same_name && address < 1.0 && (other_id || other_address > 0.5);

        let mut degrees = [0.0; Trait::COUNT];
        for it in Trait::all() {
            degrees[it as usize] = match it {
                Trait::SameLabel => flag(same_label),
                Trait::SimilarLabel => label * label,
                Trait::OtherLabel => other_label,
                Trait::LabelOnOneOnly => flag(old.has_label() != new.has_label()),
                Trait::SameAddress => flag(same(&old.address, &new.address)),
                Trait::SimilarAddress => address,
                Trait::OtherAddress => other_address,
                Trait::RareClass => rarest(&old.classes, &new.classes, &self.classes),
                Trait::RareWordInMarkup => rarest(&old.markup_words, &new.markup_words, &self.markup_words),
                Trait::SameKind => flag(was.kind == is.kind),
                Trait::SameFamily => flag(was.family() == is.family()),
                Trait::SamePath => flag(same(&was.path, &is.path) || same(&was.short_path, &is.short_path)),
                Trait::Near => near,
                Trait::Far => far * flag(!same_id),
                Trait::SameSize => size,
                Trait::SameNeighbours => dice(&old.neighbour_words, &new.neighbour_words),
                Trait::BesideOldLabel => flag(old.has_label() && !same_label && new.neighbours.contains(&old.label)),
                Trait::SameId => flag(same_id),
                Trait::SameName => flag(same_name),
                Trait::SoleLabel => flag(is_sole && same_label),
                Trait::SameRow => flag(same_row),
                Trait::SameSlot => flag(was.between.is_some() && was.between == is.between),
                Trait::SameLook => flag(same(&was.look, &is.look)),
                Trait::OtherLabelAndId => flag(is_other_thing) * other_label * other_label,
            };
        }
        Likeness(degrees)
    }
}
