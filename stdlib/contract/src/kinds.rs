//! The kinds of JSON values, and their names in messages.

use std::fmt;

use serde_json::Value;

use crate::mismatch::either;

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Kinds: u8 {
        const OBJECT = 1;
        const LIST = 1 << 1;
        const TEXT = 1 << 2;
        const WHOLE = 1 << 3;
        const FRACTION = 1 << 4;
        const BOOLEAN = 1 << 5;
        const NULL = 1 << 6;
        const NUMBER = Self::WHOLE.bits() | Self::FRACTION.bits();
    }
}

impl Kinds {
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Object(_) => Self::OBJECT,
            Value::Array(_) => Self::LIST,
            Value::String(_) => Self::TEXT,
            Value::Number(_) => Self::NUMBER,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Null => Self::NULL,
        }
    }

    pub(crate) fn admits(self, value: &Value) -> bool {
        let is_whole = value.as_f64().is_some_and(|number| number.fract() == 0.0);
        self.contains(if is_whole { Self::WHOLE } else { Self::of(value) })
    }

    /// What to say of a value that these kinds don't admit.
    pub(crate) fn refusal(self, value: &Value) -> String {
        if value.is_number() && self.contains(Self::WHOLE) {
            return format!("has a fraction, but the contract has {self}");
        }
        format!("is {}, but the contract has {self}", Self::of(value))
    }
}

impl fmt::Display for Kinds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            (Self::OBJECT, "an object"),
            (Self::LIST, "a list"),
            (Self::TEXT, "text"),
            (Self::WHOLE, if self.contains(Self::FRACTION) { "a number" } else { "a whole number" }),
            (Self::BOOLEAN, "a boolean"),
            (Self::NULL, "null"),
        ];
        let names: Vec<_> = names.iter().filter(|(kind, _)| self.contains(*kind)).map(|(_, name)| *name).collect();
        formatter.write_str(&either(&names))
    }
}
