//! A value from YAML. Real files have integers past 64 bits as bounds, which `Value` itself takes only from JSON.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

pub(super) struct YamlValue(pub(super) Value);

impl<'de> Deserialize<'de> for YamlValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor).map(Self)
    }
}

struct ValueVisitor;

macro_rules! visit_scalars {
    ($($method:ident: $from:ty => $to:ty),*) => {$(
        fn $method<E>(self, scalar: $from) -> Result<Value, E> {
            Ok(Value::from(scalar as $to))
        }
    )*};
}

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value that JSON can hold")
    }

    visit_scalars! {
        visit_bool: bool => bool, visit_str: &str => &str, visit_f64: f64 => f64,
        visit_i64: i64 => i64, visit_u64: u64 => u64, visit_i128: i128 => f64, visit_u128: u128 => f64
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|YamlValue(item)| item)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let members = std::iter::from_fn(|| members.next_entry::<String, YamlValue>().transpose());
        members.map(|member| member.map(|(key, value)| (key, value.0))).collect()
    }
}
