//! Telling keys that are data from the names of fields.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::kinds::Kinds;

/// Fewer keys that never repeat may well be optional fields.
const MIN_UNREPEATED_KEYS: usize = 4;

static DATA: LazyLock<Regex> = LazyLock::new(|| {
    let forms = r"(?x)
          ^[^\p{L}]*[0-9][^\p{L}]*$             # a number, a date or a time
        | ^[0-9]{4}-                            # a timestamp, a week or a quarter
        | ^[0-9a-fA-F-]{16,}$                   # a UUID or a digest
        | [0-9]{5} | [-:\#][0-9]+$ | _[0-9]{2}[0-9]+$ | ^[A-Z]+[-_]?[0-9]{3}  # a numbered id
        | [0-9][A-Za-z]+[0-9]+[A-Za-z]+[0-9]    # a random id
        | ^[a-z]{2,8}_[A-Za-z]*[A-Z0-9][A-Za-z0-9]{11,}$  # a random id after its type
        | .@.+\. | /                            # an email address, a path or a URL
    ";
    Regex::new(forms).expect("the pattern is valid")
});

static CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^([A-Z]{2,3}|[a-z]{2}[-_][A-Z]{2})$").expect("the pattern is valid"));

static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^([A-Za-z]+[-_]?)[0-9]+$").expect("the pattern is valid"));

/// Whether a key is data by its form alone.
pub(super) fn is_data(key: &str) -> bool {
    DATA.is_match(key)
}

/// Whether the keys of `objects` objects are data when seen together, though each alone could be a name.
pub(super) fn is_map(by_key: &BTreeMap<&str, Vec<&Value>>, objects: usize) -> bool {
    let values = by_key.values().flatten().filter(|value| !value.is_null());
    let kinds: Kinds = values.clone().map(|value| Kinds::of(value)).collect();
    if by_key.is_empty() || !values.clone().all(|value| Kinds::of(value) == kinds) {
        return false;
    }
    let never_repeat =
        objects > 1 && by_key.len() >= MIN_UNREPEATED_KEYS && by_key.values().all(|values| values.len() == 1);
    // Currencies, countries and locales.
    let are_codes = by_key.len() > 1 && by_key.keys().all(|key| CODE.is_match(key));
    // `u1` and `u2` with a record each are ids; `line1` and `line2` with text are fields.
    let are_numbered_records = kinds == Kinds::OBJECT && have_one_stem(by_key.keys().copied());
    never_repeat || are_codes || are_numbered_records
}

fn have_one_stem<'a>(keys: impl Iterator<Item = &'a str>) -> bool {
    let mut stems = keys.map(|key| Some(NUMBERED.captures(key)?.get(1)?.as_str()));
    stems.next().flatten().is_some_and(|first| stems.all(|stem| stem == Some(first)))
}
