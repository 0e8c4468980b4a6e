//! Finding where a field has gone: among nested maps, which lost field is which new one.

use std::collections::HashSet;

use serde_json::Value;

use super::conversion::converted;
use super::path::Path;
use super::real::{Kind, Shape};
use crate::calibration::names::{are_related, stem, words};

const ENVELOPES: [&str; 7] = ["data", "item", "result", "record", "content", "value", "row"];

/// A part of the mock that has no place in the real reply, or the reverse.
pub struct Stray<T> {
    pub path: Path,
    pub part: T,
    parent: Option<Path>,
    words: Vec<String>,
    stem: String,
    /// The same for `price_amount` and `price.amount`.
    whole_stem: String,
}

impl<T> Stray<T> {
    fn new(path: Path, part: T) -> Stray<T> {
        let (name, whole_stem) = (path.name(), stem(&path.keys().join(" ")));
        Stray { parent: path.parent(), words: words(name), stem: stem(name), whole_stem, part, path }
    }
}

type Lost<'a> = Stray<&'a Value>;
type Found<'a> = Stray<&'a Shape<'a>>;

/// Why two are taken for the same, the surest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Clue {
    Respelled,
    SameFields,
    SameName,
    SameValue,
    RelatedName,
    Envelope,
    OnlyOfItsKind,
}

pub struct Move<'a> {
    pub from: Path,
    pub to: Path,
    pub value: &'a Value,
    pub is_guess: bool,
}

#[derive(Default)]
pub struct Moves<'a> {
    pub made: Vec<Move<'a>>,
    /// Outer ones come before those within them.
    pub lost: Vec<Lost<'a>>,
    /// A lost field that may be any of several new ones.
    pub undecided: Option<Path>,
    /// The length of each of the mock's lists, and that of the real one.
    pub lengths: Vec<(usize, usize)>,
    found: Vec<Found<'a>>,
    /// Maps that are still there, but with none of their fields.
    emptied: Vec<Path>,
    /// Maps of the mock, each with the real one that it is.
    same_maps: HashSet<(Path, Path)>,
}

impl<'a> Moves<'a> {
    /// Lists are not looked into: each item has moves of its own.
    pub fn between(value: &'a Value, from: &Path, shape: &'a Shape<'a>, to: &Path) -> Moves<'a> {
        use Clue::*;
        let mut moves = Moves::default();
        moves.gather(value, from, shape, to);
        let clues = [Respelled, SameFields, SameName, Respelled, SameValue, RelatedName, Envelope, OnlyOfItsKind];
        let ties: Vec<(usize, usize)> = clues.into_iter().flat_map(|clue| moves.pair_by(clue)).collect();
        let tie = ties.into_iter().find(|pair| moves.are_free(*pair));
        Moves { undecided: tie.map(|(lost, _)| moves.lost[lost].path.clone()), ..moves }
    }

    /// Whether this is a map of the mock all of whose remaining fields go to that one.
    pub fn moves_whole(&self, map: &Path, to: &Path) -> bool {
        let is_vacated = self.emptied.contains(map) || self.lost.iter().any(|lost| lost.path == *map);
        let mut leaving = self.made.iter().filter(|it| it.from.is_within(map));
        is_vacated && leaving.all(|it| it.to.parent().as_ref() == Some(to))
    }

    fn gather(&mut self, value: &'a Value, from: &Path, shape: &'a Shape<'a>, to: &Path) {
        if let Some(map) = shape.record(value) {
            self.same_maps.insert((from.clone(), to.clone()));
            self.emptied.extend(map.keys().all(|key| !shape.fields.contains_key(key.as_str())).then(|| from.clone()));
            for (key, item) in map {
                match shape.fields.get(key.as_str()) {
                    Some(field) => self.gather(item, &from.key(key), field, &to.key(key)),
                    None => self.lose(item, from.key(key)),
                }
            }
            let new = shape.fields.iter().filter(|(key, _)| !map.contains_key(**key));
            new.for_each(|(key, field)| self.find(field, to.key(key)));
        } else if clashes(value, shape) {
            self.lose(value, from.clone());
            self.find(shape, to.clone());
        } else {
            self.note_lengths(value, shape);
        }
    }

    fn note_lengths(&mut self, value: &Value, shape: &Shape) {
        self.lengths.extend(value.as_array().map(Vec::len).zip(shape.samples[0].as_array().map(Vec::len)));
    }

    fn lose(&mut self, value: &'a Value, path: Path) {
        self.lost.push(Stray::new(path.clone(), value));
        value.as_object().into_iter().flatten().for_each(|(key, item)| self.lose(item, path.key(key)));
    }

    fn find(&mut self, shape: &'a Shape<'a>, path: Path) {
        self.found.push(Stray::new(path.clone(), shape));
        shape.fields.iter().for_each(|(key, field)| self.find(field, path.key(key)));
    }

    fn are_free(&self, (lost, found): (usize, usize)) -> bool {
        !self.made.iter().any(|it| it.from.overlaps(&self.lost[lost].path) || it.to.overlaps(&self.found[found].path))
    }

    /// Makes the moves that have no rival as shallow, and returns those that have one.
    fn pair_by(&mut self, clue: Clue) -> Vec<(usize, usize)> {
        let all = (0..self.lost.len()).flat_map(|lost| (0..self.found.len()).map(move |found| (lost, found)));
        let mut pairs: Vec<(usize, usize)> =
            all.filter(|(lost, found)| self.suggests(clue, &self.lost[*lost], &self.found[*found])).collect();
        let depth = |moves: &Moves, (lost, found): (usize, usize)| {
            moves.lost[lost].path.0.len() + moves.found[found].path.0.len()
        };
        pairs.sort_by_key(|pair| depth(self, *pair));
        let mut ties = Vec::new();
        for &pair in &pairs {
            let is_rival = |other: &(usize, usize)| {
                (other.0 == pair.0) != (other.1 == pair.1)
                    && depth(self, *other) <= depth(self, pair)
                    && self.are_free(*other)
            };
            match self.are_free(pair) {
                true if pairs.iter().any(is_rival) => ties.push(pair),
                true => self.make(pair, clue),
                false => {}
            }
        }
        ties
    }

    fn make(&mut self, (lost, found): (usize, usize), clue: Clue) {
        let (lost, found) = (&self.lost[lost], &self.found[found]);
        let (value, shape) = (lost.part, found.part);
        let is_guess = clue > Clue::SameValue && !lost.path.overlaps(&found.path);
        self.same_maps.extend(lost.parent.clone().zip(found.parent.clone()));
        self.made.push(Move { from: lost.path.clone(), to: found.path.clone(), value, is_guess });
        self.note_lengths(value, shape);
    }

    fn suggests(&self, clue: Clue, lost: &Lost, found: &Found) -> bool {
        let (value, shape) = (lost.part, found.part);
        let are_beside =
            || lost.parent.clone().zip(found.parent.clone()).is_some_and(|it| self.same_maps.contains(&it));
        let is_nested = || lost.path.overlaps(&found.path) && lost.path != found.path;
        let fits = || shape.allows(value) || converted(value, shape).is_some();
        let is_same_kind = shape.has_kind_of(value);
        let could_be = || is_same_kind && (is_nested() || value.as_array().is_some_and(Vec::is_empty));
        match clue {
            Clue::Respelled => !lost.stem.is_empty() && lost.stem == found.stem && are_beside() && fits(),
            Clue::SameFields => is_same_kind && (value.is_array() || are_beside()) && shape.resembles(value),
            Clue::SameName => {
                !lost.stem.is_empty() && (lost.stem == found.stem || lost.whole_stem == found.whole_stem) && fits()
            }
            Clue::SameValue => is_distinctive(value) && are_beside() && shape.samples.contains(&value),
            Clue::RelatedName => {
                are_related(&lost.words, &found.words) && (are_beside() || is_nested()) && !value.is_object() && fits()
            }
            Clue::Envelope => could_be() && [&lost.stem, &found.stem].iter().any(|it| ENVELOPES.contains(&it.as_str())),
            Clue::OnlyOfItsKind => could_be(),
        }
    }
}

/// Whether one is a list or a map, and the other something else.
pub fn clashes(value: &Value, shape: &Shape) -> bool {
    let has_parts = Kind::of(value).iter().chain(&shape.kinds).any(|kind| *kind >= Kind::List);
    has_parts && !shape.allows(value) && converted(value, shape).is_none()
}

/// Whether two fields are unlikely to share it by chance.
fn is_distinctive(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.len() > 2) || value.as_f64().is_some_and(|it| it.fract() != 0.0 || it > 99.0)
}
