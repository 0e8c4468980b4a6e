//! The shape that recorded replies have in common.

mod compare;
mod maps;
mod renaming;

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::kinds::Kinds;
use crate::limits::MAX_NESTING;
use crate::mismatch::{Mismatch, Path};

/// What was recorded at one place of a reply.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shape {
    kinds: Kinds,
    items: Option<Box<Shape>>,
    /// The fields that every object had.
    required: BTreeMap<String, Shape>,
    optional: BTreeMap<String, Shape>,
    /// The values under keys that are data, such as ids and dates.
    entries: Option<Box<Shape>>,
}

impl Shape {
    /// With no samples, nothing contradicts the shape.
    pub fn of<'a>(samples: impl IntoIterator<Item = &'a Value>) -> Shape {
        Self::infer(&samples.into_iter().collect::<Vec<_>>(), 0)
    }

    /// Null counts as leaving a value out: it is a mismatch only where the recording always had a value.
    pub fn check(&self, reply: &Value) -> Vec<Mismatch> {
        let mut comparison = compare::Comparison::default();
        comparison.value(self, reply, &Path::Root);
        comparison.mismatches
    }

    fn infer(samples: &[&Value], depth: usize) -> Self {
        if depth > MAX_NESTING {
            return Self::default();
        }
        let items: Vec<_> = samples.iter().filter_map(|sample| sample.as_array()).flatten().collect();
        let objects: Vec<_> = samples.iter().filter_map(|sample| sample.as_object()).collect();
        let mut shape = Self {
            kinds: samples.iter().map(|sample| Kinds::of(sample)).collect(),
            items: Self::infer_if_any(&items, depth + 1),
            ..Self::default()
        };
        shape.infer_members(&objects, depth + 1);
        shape
    }

    fn infer_if_any(samples: &[&Value], depth: usize) -> Option<Box<Self>> {
        (!samples.is_empty()).then(|| Box::new(Self::infer(samples, depth)))
    }

    fn infer_members(&mut self, objects: &[&Map<String, Value>], depth: usize) {
        let mut by_key: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
        for (key, value) in objects.iter().copied().flatten() {
            by_key.entry(key).or_default().push(value);
        }
        let is_map = maps::is_map(&by_key, objects.iter().filter(|object| !object.is_empty()).count());
        let mut entries = Vec::new();
        for (key, values) in by_key {
            if is_map || maps::is_data(key) {
                entries.extend(values);
            } else {
                let fields = if values.len() == objects.len() { &mut self.required } else { &mut self.optional };
                fields.insert(key.into(), Self::infer(&values, depth));
            }
        }
        self.entries = Self::infer_if_any(&entries, depth);
    }
}
