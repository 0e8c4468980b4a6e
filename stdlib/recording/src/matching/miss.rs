//! Saying why a recording has no answer.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use truetap_driver::Request;
use truetap_types::shortened;

use super::compare::Comparison;
use super::fields::{Field, Fields, PATH};
use crate::Entry;

/// Only so many of the entries with the likeliest addresses are compared field by field.
const MOST_WEIGHED: usize = 200;
const MOST_DIFFERENCES: usize = 5;
const LONGEST_URL: usize = 300;
const LONGEST_VALUE: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Miss {
    /// Its method and URL.
    pub request: String,
    pub nearest: Option<String>,
    pub differences: Vec<String>,
}

pub(crate) fn title_of(request: &Request) -> String {
    format!("{} {}", request.method, shortened(&request.url, LONGEST_URL))
}

impl Miss {
    pub(crate) fn of(request: &Request, nearest: &Entry, differences: Vec<String>) -> Miss {
        Miss { request: title_of(request), nearest: Some(title_of(&nearest.request)), differences }
    }

    /// `today` is the request in the recording's terms.
    pub(crate) fn among(entries: &[Entry], request: &Request, today: &Request, comparison: &Comparison) -> Miss {
        let shared_start =
            |entry: &Entry| entry.request.url.bytes().zip(today.url.bytes()).take_while(|(a, b)| a == b).count();
        let mut likely: Vec<_> = entries.iter().filter(|entry| entry.request.method != "OPTIONS").collect();
        likely.sort_by_cached_key(|entry| (usize::MAX - shared_start(entry), entry.request.method != today.method));
        let fields = Fields::of(today);
        let weighed = likely.into_iter().take(MOST_WEIGHED).map(|entry| {
            let recorded = Fields::of(&entry.request);
            let of_address = address_differences(&recorded, &fields);
            let of_fields = differences(&recorded, &fields, entry.started_ms, comparison);
            (
                (of_address.len() + path_distance(&recorded, &fields), of_fields.len()),
                entry,
                [of_address, of_fields].concat(),
            )
        });
        match weighed.min_by_key(|(distance, ..)| *distance) {
            Some((_, entry, differences)) => Miss::of(request, entry, differences),
            None => Miss { request: title_of(request), nearest: None, differences: Vec::new() },
        }
    }

    pub(crate) fn of_message(
        socket: &Request,
        sent: &Fields,
        nearest: Option<(Fields, i64)>,
        comparison: &Comparison,
    ) -> Miss {
        let request = format!("a message sent over {}", title_of(socket));
        let differences = nearest.as_ref().map(|(recorded, at_ms)| differences(recorded, sent, *at_ms, comparison));
        let nearest = nearest.map(|_| "the next message that the recording awaits".to_owned());
        Miss { request, nearest, differences: differences.unwrap_or_default() }
    }
}

fn path_of(fields: &Fields) -> Vec<&str> {
    let mut parts: Vec<_> = fields.telling.iter().filter(|field| field.name.starts_with(PATH)).collect();
    parts.sort_by_key(|part| part.name.len());
    parts.into_iter().map(|part| part.value.as_str()).collect()
}

fn path_distance(recorded: &Fields, today: &Fields) -> usize {
    let (old, new) = (path_of(recorded), path_of(today));
    old.len().max(new.len()) - old.iter().zip(&new).filter(|(one, other)| one == other).count()
}

fn address_differences(recorded: &Fields, today: &Fields) -> Vec<String> {
    let path = |fields| format!("/{}", shortened(&path_of(fields).join("/"), LONGEST_URL));
    let parts = [
        ("the method", today.method.clone(), recorded.method.clone()),
        ("the origin", today.origin.clone(), recorded.origin.clone()),
        ("the path", path(today), path(recorded)),
    ];
    let changed = parts.into_iter().filter(|(_, new, old)| new != old);
    changed.map(|(part, new, old)| format!("{part} is {new}, and was {old}")).collect()
}

fn differences(recorded: &Fields, today: &Fields, recorded_ms: i64, comparison: &Comparison) -> Vec<String> {
    let (old, new) = (by_name(recorded), by_name(today));
    let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let described = names.into_iter().filter_map(|name| match (old.get(name), new.get(name)) {
        (Some(old), Some(new)) if comparison.passes(old, new, recorded_ms) => None,
        (Some(old), Some(new)) => Some(format!("{} is {}, and was {}", label(new), shown(new, old), shown(old, new))),
        (Some(old), None) => Some(format!("{} is missing, and was {}", label(old), shown(old, old))),
        (None, new) => new.map(|new| format!("{} is {}, and was not sent", label(new), shown(new, new))),
    });
    described.collect()
}

fn by_name(fields: &Fields) -> BTreeMap<(&str, usize), &Field> {
    let alike = fields.telling.chunk_by(|one, other| one.name == other.name).flat_map(|all| all.iter().enumerate());
    alike.filter(|(_, it)| !it.name.starts_with(PATH)).map(|(nth, field)| ((field.name.as_str(), nth), field)).collect()
}

fn label(field: &Field) -> String {
    match field.name.split_at(1) {
        ("?", "") => "the query".to_owned(),
        ("$", "") => "the body".to_owned(),
        ("?", name) => format!("`{name}` in the query"),
        ("$", name) => format!("`{}` in the body", name.trim_start_matches('.')),
        _ => format!("the header {}", field.name),
    }
}

/// A long value is shown from a word shortly before it parts from the other.
fn shown(field: &Field, other: &Field) -> String {
    if field.key().to_lowercase().contains("pass") && !field.value.starts_with("__") {
        return "another password".to_owned();
    }
    let same = field.value.char_indices().zip(other.value.chars()).find(|((_, one), other)| one != other);
    let parting = same.map_or(0, |((at, _), _)| at);
    let from = field.value[..parting].rmatch_indices(' ').nth(3).filter(|_| parting > LONGEST_VALUE / 2);
    let text = from.map_or_else(|| field.value.clone(), |(at, _)| format!("…{}", &field.value[at..]));
    let text = shortened(&text, LONGEST_VALUE);
    if field.is_text { format!("{text:?}") } else { text }
}

impl fmt::Display for Miss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.request)?;
        self.nearest.iter().try_for_each(|nearest| write!(formatter, "\nthe nearest is {nearest}"))?;
        self.differences.iter().take(MOST_DIFFERENCES).try_for_each(|it| write!(formatter, "\n- {it}"))?;
        match self.differences.len().saturating_sub(MOST_DIFFERENCES) {
            0 => Ok(()),
            more => write!(formatter, "\nand {more} more"),
        }
    }
}
