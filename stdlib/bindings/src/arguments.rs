//! A call's arguments as JSON, and clear words for what is wrong with them.

use rhai::{Array, Dynamic, FnPtr};
use serde_json::{Map, Value};
use truetap_types::{did_you_mean, shortened};

const DEEPEST_VALUE: usize = 64;
const LONGEST_SHOWN: usize = 200;
/// Stands for a closure among JSON values.
const CLOSURE: &str = "\0closure";

pub(crate) type Parsed<T> = Result<T, String>;

pub(crate) fn to_json(value: &Dynamic) -> Parsed<Value> {
    convert(value, 0)
}

fn convert(value: &Dynamic, depth: usize) -> Parsed<Value> {
    if depth > DEEPEST_VALUE {
        return Err(format!("a value is nested past the limit of {DEEPEST_VALUE} levels"));
    }
    let value = value.flatten_clone();
    if value.is::<FnPtr>() {
        Ok(CLOSURE.into())
    } else if let Some(items) = value.read_lock::<Array>() {
        items.iter().map(|item| convert(item, depth + 1)).collect()
    } else if let Some(map) = value.read_lock::<rhai::Map>() {
        map.iter()
            .map(|(key, item)| Ok((key.to_string(), convert(item, depth + 1)?)))
            .collect::<Parsed<Map<_, _>>>()
            .map(Value::from)
    } else {
        serde_json::to_value(&value).map_err(|error| error.to_string())
    }
}

pub(crate) fn from_json(value: Value) -> Dynamic {
    rhai::serde::to_dynamic(value).unwrap_or_default()
}

pub(crate) fn is_closure(value: &Value) -> bool {
    value == CLOSURE
}

/// A value as a script would write it, cut short if it is long.
pub(crate) fn written(value: &Value) -> String {
    let text = match value {
        _ if is_closure(value) => "|…| …".to_owned(),
        Value::Null => "()".to_owned(),
        Value::Array(items) => {
            format!("[{}]", items.iter().take(LONGEST_SHOWN).map(written).collect::<Vec<_>>().join(", "))
        }
        Value::Object(map) if map.is_empty() => "#{}".to_owned(),
        Value::Object(map) => {
            let is_name = |key: &str| {
                key.starts_with(|it: char| it.is_ascii_lowercase())
                    && key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
            };
            let entry = |(key, item): (&String, _)| {
                format!(
                    "{}: {}",
                    if is_name(key) { key.clone() } else { Value::from(key.as_str()).to_string() },
                    written(item)
                )
            };
            format!("#{{ {} }}", map.iter().take(LONGEST_SHOWN).map(entry).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    };
    shortened(&text, LONGEST_SHOWN)
}

/// What an argument or an option can be read as.
pub(crate) trait Argument: Sized {
    const KIND: &'static str;

    /// `Ok(None)` for a value of another kind.
    fn read(value: &Value) -> Parsed<Option<Self>>;

    fn parse(value: &Value, what: &str) -> Parsed<Self> {
        Self::read(value)?.ok_or_else(|| format!("{what} must be {}, not {}", Self::KIND, written(value)))
    }
}

macro_rules! arguments {
    ($($type:ty, $kind:literal, $read:expr;)*) => {$(
        impl Argument for $type {
            const KIND: &'static str = $kind;

            fn read(value: &Value) -> Parsed<Option<Self>> {
                let read: fn(&Value) -> Option<Self> = $read;
                Ok(read(value))
            }
        }
    )*};
}

arguments! {
    String, "text", |value| match value {
        Value::String(text) if !is_closure(value) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    bool, "true or false", Value::as_bool;
    u64, "a whole number, 0 or more", Value::as_u64;
    i64, "a whole number", Value::as_i64;
    f64, "a number", Value::as_f64;
    Value, "a value", |value| Some(value.clone());
    Map<String, Value>, "a map", |value| value.as_object().cloned();
}

/// One stands for a list of one.
impl<T: Argument> Argument for Vec<T> {
    const KIND: &'static str = T::KIND;

    fn read(value: &Value) -> Parsed<Option<Self>> {
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(T::read).collect()
    }
}

/// A map whose keys are taken one by one. Those that nobody takes are mistakes.
#[derive(Default)]
pub(crate) struct Options {
    given: Map<String, Value>,
    known: Vec<&'static str>,
}

impl Options {
    pub fn new(given: Map<String, Value>) -> Options {
        Options { given, known: Vec::new() }
    }

    pub fn has(&self, key: &str) -> bool {
        self.given.contains_key(key)
    }

    pub fn take<T: Argument>(&mut self, key: &'static str) -> Parsed<Option<T>> {
        self.known.push(key);
        self.given.remove(key).map(|value| T::parse(&value, &format!("`{key}`"))).transpose()
    }

    pub fn flag(&mut self, key: &'static str) -> Parsed<bool> {
        Ok(self.take(key)?.unwrap_or(false))
    }

    /// `noun` says what a key is: "an option of tap".
    pub fn finish(self, noun: &str) -> Parsed<()> {
        self.given
            .keys()
            .next()
            .map_or(Ok(()), |key| Err(format!("`{key}` is not {noun}; {}", did_you_mean(key, &self.known))))
    }
}

/// One of a few words, in any letter case.
pub(crate) fn one_of<T: Copy>(word: &str, what: &str, choices: &[(&str, T)]) -> Parsed<T> {
    let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
    found.map(|(_, value)| *value).ok_or_else(|| format!("{word:?} is not {what}; {}", did_you_mean(word, &names)))
}

pub(crate) fn within<T: PartialOrd + std::fmt::Display>(value: T, what: &str, least: T, most: T) -> Parsed<T> {
    if value >= least && value <= most {
        Ok(value)
    } else {
        Err(format!("{what} must be from {least} to {most}, not {value}"))
    }
}

pub(crate) fn text_pairs(map: Option<Map<String, Value>>) -> Parsed<Vec<(String, String)>> {
    map.into_iter()
        .flatten()
        .map(|(key, value)| Ok((key.clone(), String::parse(&value, &format!("`{key}`"))?)))
        .collect()
}
