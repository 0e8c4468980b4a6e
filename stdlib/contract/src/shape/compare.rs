//! A reply against a recorded shape.

use serde_json::{Map, Value};

use super::renaming::{Likeness, likeness};
use super::{Shape, maps};
use crate::kinds::Kinds;
use crate::limits::MAX_MISMATCHES;
use crate::mismatch::{Mismatch, Path, is_quotable};

/// Weighing every new key against every absent field is quadratic, so a check stops after this many pairs.
const MAX_WEIGHED_PAIRS: usize = 200_000;

#[derive(Default)]
pub(super) struct Comparison {
    pub(super) mismatches: Vec<Mismatch>,
    weighed_pairs: usize,
}

impl Comparison {
    pub(super) fn value(&mut self, shape: &Shape, value: &Value, path: &Path) {
        if self.mismatches.len() == MAX_MISMATCHES || Kinds::NULL.contains(shape.kinds) {
            return;
        }
        match (value, &shape.items) {
            _ if !shape.kinds.admits(value) => self.report(path, shape.kinds.refusal(value)),
            (Value::Array(items), Some(item_shape)) => {
                for (index, item) in items.iter().enumerate() {
                    self.value(item_shape, item, &Path::Item(path, index));
                }
            }
            (Value::Object(object), _) => self.object(shape, object, path),
            _ => {}
        }
    }

    fn object(&mut self, shape: &Shape, object: &Map<String, Value>, path: &Path) {
        let is_map = shape.required.is_empty() && shape.optional.is_empty();
        let mut renamed = Vec::new();
        for (key, value) in object {
            let path = Path::Key(path, key);
            if let Some(field) = shape.required.get(key) {
                self.value(field, value, &path);
            } else if let Some(field) = shape.optional.get(key) {
                if !value.is_null() {
                    self.value(field, value, &path);
                }
            } else if let Some(entry) = shape.entries.as_ref().filter(|_| is_map || maps::is_data(key)) {
                self.value(entry, value, &path);
            } else if let Some(meant) = self.nearest_absent(shape, object, key) {
                self.report(&path, format!("is not in the contract, whose nearest field is {}", Value::from(meant)));
                renamed.push(meant);
            }
        }
        let missing =
            shape.required.keys().filter(|key| !object.contains_key(*key) && !renamed.contains(&key.as_str()));
        for key in missing.take(MAX_MISMATCHES) {
            self.report(&Path::Key(path, key), "is missing, but the contract always has it".into());
        }
    }

    /// The recorded field that `key` seems to stand in for.
    fn nearest_absent<'s>(&mut self, shape: &'s Shape, object: &Map<String, Value>, key: &str) -> Option<&'s str> {
        // A missing required field is a mismatch anyway, so a loose guess at its new name costs nothing.
        let required = shape.required.keys().map(|name| (name, Likeness::Related));
        let optional = shape.optional.keys().map(|name| (name, Likeness::Misspelled));
        required
            .chain(optional)
            .take(MAX_WEIGHED_PAIRS - self.weighed_pairs)
            .inspect(|_| self.weighed_pairs += 1)
            .filter(|(name, _)| !object.contains_key(*name) && is_quotable(name) && is_quotable(key))
            .filter_map(|(name, least)| Some((likeness(key, name).filter(|found| *found >= least)?, name.as_str())))
            .max()
            .map(|(_, name)| name)
    }

    fn report(&mut self, path: &Path, problem: String) {
        if self.mismatches.len() < MAX_MISMATCHES {
            self.mismatches.push(Mismatch { path: path.to_string(), problem });
        }
    }
}
