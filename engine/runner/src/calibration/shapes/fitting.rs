//! Deciding what each part of a mock's value becomes.

use serde_json::{Map, Value};

use super::conversion::converted;
use super::moves::{Moves, clashes};
use super::real::{Kind, Shape};
use super::{Change, Fitted, Path};
use crate::calibration::discretion::Discretion;
use crate::calibration::names::{is_identifier, words};

/// A new list shows its shape with a few items.
const MOST_ITEMS_COPIED: usize = 3;
const COUNTS: [&str; 2] = ["count", "total"];
const COUNTED: [&str; 4] = ["items", "results", "records", "pages"];

pub(in crate::calibration) fn fit(value: &Value, shape: &Shape, discretion: &Discretion) -> (Fitted, Vec<Change>) {
    let mut fitter = Fitter { discretion, changes: Vec::new(), sample: 0 };
    let fitted = fitter.fit(value, &Path::default(), shape, &Path::default());
    (fitted, fitter.changes)
}

struct Fitter<'a> {
    discretion: &'a Discretion,
    changes: Vec<Change>,
    /// Each item of a list takes its new fields from another real item, so that new ids differ.
    sample: usize,
}

/// Nested maps, among which fields may have moved.
struct Scope<'a> {
    moves: Moves<'a>,
    /// The parts of the mock that live on.
    kept: Vec<Path>,
    /// The maps of the mock whose text has been given to a map in another place.
    carried: Vec<Path>,
}

impl Fitter<'_> {
    fn fit(&mut self, value: &Value, from: &Path, shape: &Shape, to: &Path) -> Fitted {
        if shape.record(value).is_some() || clashes(value, shape) {
            return self.fit_scope(value, from, shape, to);
        }
        match (value, &shape.items) {
            _ if !shape.allows(value) => self.convert(value, from, shape, to),
            (Value::Array(items), Some(of)) => {
                let fitted = items.iter().enumerate().map(|(at, it)| self.fit_item(at, it, &from.item(at), of, to));
                let fitted: Vec<Fitted> = fitted.collect();
                let is_same = fitted.iter().enumerate().all(|(at, it)| *it == Fitted::Kept(from.item(at)));
                if is_same { Fitted::Kept(from.clone()) } else { Fitted::List(from.clone(), fitted) }
            }
            (Value::Object(map), Some(of)) if map.keys().all(|key| is_identifier(key)) => {
                let entries = map.iter().enumerate();
                let fitted =
                    entries.map(|(at, (key, it))| (key.clone(), self.fit_item(at, it, &from.key(key), of, to)));
                map_from(map, from, fitted.collect())
            }
            _ => Fitted::Kept(from.clone()),
        }
    }

    fn fit_item(&mut self, index: usize, item: &Value, from: &Path, shape: &Shape, list: &Path) -> Fitted {
        let outer = std::mem::replace(&mut self.sample, index);
        let fitted = self.fit(item, from, shape, &list.item(index));
        self.sample = outer;
        fitted
    }

    fn convert(&mut self, value: &Value, from: &Path, shape: &Shape, to: &Path) -> Fitted {
        let Some(value) = converted(value, shape) else {
            self.changes.extend(shape.kinds.first().map(|kind| Change::Inconvertible(to.clone(), *kind)));
            return Fitted::Kept(from.clone());
        };
        self.changes.extend(Kind::of(&value).map(|kind| Change::Converted(to.clone(), kind)));
        Fitted::Converted(from.clone(), value)
    }

    fn fit_scope(&mut self, value: &Value, from: &Path, shape: &Shape, to: &Path) -> Fitted {
        let moves = Moves::between(value, from, shape, to);
        if let Some(path) = moves.undecided {
            self.changes.push(Change::Undecided(path));
            return Fitted::Kept(from.clone());
        }
        let mut scope = Scope { moves, kept: Vec::new(), carried: Vec::new() };
        let fitted = self.place(&mut scope, Some((value, from)), shape, to);
        let mut removed: Vec<&Path> = Vec::new();
        for path in scope.moves.lost.iter().map(|lost| &lost.path) {
            if !scope.kept.iter().chain(removed.iter().copied()).any(|other| other.overlaps(path)) {
                removed.push(path);
            }
        }
        self.changes.extend(removed.into_iter().cloned().map(Change::Removed));
        fitted.unwrap_or(Fitted::Kept(from.clone()))
    }

    /// What goes in one place of the real shape. `own` is what the mock has there.
    fn place(&mut self, scope: &mut Scope, own: Option<(&Value, &Path)>, shape: &Shape, to: &Path) -> Option<Fitted> {
        let moves = &scope.moves.made;
        if let Some(it) = moves.iter().find(|it| it.to == *to) {
            self.changes.push(Change::Moved { from: it.from.clone(), to: to.clone(), is_guess: it.is_guess });
            scope.kept.push(it.from.clone());
            return Some(self.fit(it.value, &it.from, shape, to));
        }
        let gains = moves.iter().any(|it| it.to.is_within(to));
        let gives = own.is_some_and(|(_, from)| moves.iter().any(|it| it.from.is_within(from)));
        let record = own.and_then(|(value, from)| Some((shape.record(value)?, from)));
        let shares = record.is_some_and(|(map, _)| map.keys().any(|key| shape.fields.contains_key(key.as_str())));
        if gains || shares {
            return Some(self.place_fields(scope, record, shape, to));
        }
        let Some((value, from)) = own.filter(|_| !gives) else {
            return shape.is_required.then(|| self.copy(&scope.moves, shape, to));
        };
        scope.kept.push(from.clone());
        Some(match record {
            // Its keys may be data, and replacing them all would replace the scenario.
            Some(_) => {
                self.changes.push(Change::Unrelated(from.clone()));
                Fitted::Kept(from.clone())
            }
            None if clashes(value, shape) => self.convert(value, from, shape, to),
            None => self.fit(value, from, shape, to),
        })
    }

    fn place_fields(
        &mut self,
        scope: &mut Scope,
        own: Option<(&Map<String, Value>, &Path)>,
        shape: &Shape,
        to: &Path,
    ) -> Fitted {
        let (mut entries, discretion) = (Vec::new(), self.discretion);
        for (key, field) in &shape.fields {
            let old = own.and_then(|(map, from)| Some((map.get(*key)?, from.key(key))));
            if old.is_some() || !discretion.suspects(key) {
                let fitted = self.place(scope, old.as_ref().map(|(value, from)| (*value, from)), field, &to.key(key));
                entries.extend(fitted.map(|fitted| ((*key).to_owned(), fitted)));
            }
        }
        let parents: Vec<Path> = entries.iter().filter_map(|(_, it)| it.origin()?.parent()).collect();
        let own = own.filter(|(_, from)| !scope.carried.contains(from));
        let stays = own.is_some_and(|(map, from)| {
            parents.contains(from) || map.keys().any(|key| shape.fields.contains_key(key.as_str()))
        });
        let vacated = parents.into_iter().find(|it| !stays && scope.moves.moves_whole(it, to));
        match (vacated, own) {
            // A map that has been put into an envelope, or taken out of one, keeps its text and is spoken of once.
            (Some(from), _) => {
                self.changes.retain(|change| {
                    !matches!(change, Change::Moved { from: old, to: new, .. }
                        if *old == from.key(new.name()) && new.parent().as_ref() == Some(to))
                });
                self.changes.push(Change::Moved { from: from.clone(), to: to.clone(), is_guess: false });
                scope.carried.push(from.clone());
                Fitted::Map(Some(from), entries)
            }
            (None, Some((map, from))) => map_from(map, from, entries),
            (None, None) => Fitted::Map(None, entries),
        }
    }

    fn copy(&mut self, moves: &Moves, shape: &Shape, to: &Path) -> Fitted {
        let real = trimmed(shape.samples[self.sample % shape.samples.len()]);
        let counted = own_count(moves, shape, to.name());
        let value = counted.map_or_else(|| self.discretion.redacted(&to.keys(), &real), Value::from);
        self.changes.push(Change::Added { at: to.clone(), is_redacted: counted.is_none() && value != real });
        Fitted::New(value)
    }
}

/// The length of the mock's list, if a new field counts the real one. The real count would undo the scenario.
fn own_count(moves: &Moves, shape: &Shape, name: &str) -> Option<usize> {
    let (count, words) = (shape.samples[0].as_u64()?, words(name));
    words.iter().find(|word| COUNTS.contains(&word.as_str()))?;
    // A real list may be one page of many.
    let counts_pages = words.iter().all(|word| COUNTS.iter().chain(&COUNTED).any(|it| it == word));
    let counted = moves.lengths.iter().find(|(own, real)| count == *real as u64 || (*own == 0 && counts_pages));
    counted.map(|(own, _)| *own)
}

fn map_from(old: &Map<String, Value>, from: &Path, entries: Vec<(String, Fitted)>) -> Fitted {
    let is_same = old.len() == entries.len() && entries.iter().all(|(key, it)| *it == Fitted::Kept(from.key(key)));
    if is_same { Fitted::Kept(from.clone()) } else { Fitted::Map(Some(from.clone()), entries) }
}

fn trimmed(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().take(MOST_ITEMS_COPIED).map(trimmed).collect(),
        Value::Object(map) => map.iter().map(|(key, item)| (key.clone(), trimmed(item))).collect(),
        _ => value.clone(),
    }
}
