//! The shape of real replies, as far as their samples show it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde_json::{Map, Value};

use crate::calibration::names::{is_identifier, stem};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Flag,
    Number,
    Text,
    List,
    Map,
}

impl Kind {
    /// Null has none: it may stand for any.
    pub fn of(value: &Value) -> Option<Kind> {
        match value {
            Value::Null => None,
            Value::Bool(_) => Some(Kind::Flag),
            Value::Number(_) => Some(Kind::Number),
            Value::String(_) => Some(Kind::Text),
            Value::Array(_) => Some(Kind::List),
            Value::Object(_) => Some(Kind::Map),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Kind::Flag => "true or false",
            Kind::Number => "a number",
            Kind::Text => "text",
            Kind::List => "a list",
            Kind::Map => "a map",
        })
    }
}

pub struct Shape<'a> {
    /// Never empty.
    pub samples: Vec<&'a Value>,
    pub kinds: BTreeSet<Kind>,
    /// Every map that could have had it did.
    pub is_required: bool,
    pub fields: BTreeMap<&'a str, Shape<'a>>,
    /// Of a list's items, or of the values of a map whose keys are data.
    pub items: Option<Box<Shape<'a>>>,
}

impl<'a> Shape<'a> {
    pub fn of(samples: Vec<&'a Value>) -> Option<Shape<'a>> {
        samples.first()?;
        let maps: Vec<&Map<String, Value>> = samples.iter().filter_map(|sample| sample.as_object()).collect();
        let mut items: Vec<&Value> = samples.iter().filter_map(|sample| sample.as_array()).flatten().collect();
        let mut fields: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
        maps.iter().copied().flatten().for_each(|(key, value)| fields.entry(key).or_default().push(value));
        if fields.keys().all(|key| is_identifier(key)) {
            items.extend(std::mem::take(&mut fields).into_values().flatten());
        }
        let fields = fields.into_iter().filter_map(|(key, values)| {
            Some((key, Shape { is_required: values.len() == maps.len(), ..Shape::of(values)? }))
        });
        Some(Shape {
            kinds: samples.iter().filter_map(|sample| Kind::of(sample)).collect(),
            is_required: true,
            fields: fields.collect(),
            items: Shape::of(items).map(Box::new),
            samples,
        })
    }

    pub fn has_kind_of(&self, value: &Value) -> bool {
        Kind::of(value).is_some_and(|kind| self.kinds.contains(&kind))
    }

    /// Null and an empty map say nothing of a shape, and a shape that was only ever null says nothing either.
    pub fn allows(&self, value: &Value) -> bool {
        let is_blank = value.is_null() || value.as_object().is_some_and(Map::is_empty);
        is_blank || self.kinds.is_empty() || self.has_kind_of(value)
    }

    /// The value's fields, if both it and the shape have some.
    pub fn record<'v>(&self, value: &'v Value) -> Option<&'v Map<String, Value>> {
        value.as_object().filter(|map| !map.is_empty() && !self.fields.is_empty())
    }

    /// Whether most fields are shared, by two maps or by the items of two lists.
    pub fn resembles(&self, value: &Value) -> bool {
        match value {
            Value::Array(items) => items.first().zip(self.items.as_ref()).is_some_and(|(it, of)| of.resembles(it)),
            Value::Object(map) => {
                let stems: BTreeSet<String> = self.fields.keys().map(|key| stem(key)).collect();
                2 * map.keys().filter(|key| stems.contains(&stem(key))).count() > map.len()
            }
            _ => false,
        }
    }
}
