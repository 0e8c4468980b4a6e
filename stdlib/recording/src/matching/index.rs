//! Finding the few entries worth comparing with a request, among any number.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use truetap_driver::{Request, header};

use super::compare::{Comparison, Leeway, is_open};
use super::fields::{Field, Fields, PATH};
use super::shapes::{instant_ms, is_random, is_uuid, words_of};
use crate::Entry;

/// A POST to one of these asks a question.
const READING_WORDS: [&str; 9] = ["search", "query", "list", "get", "find", "filter", "fetch", "lookup", "validate"];

/// All that is kept of a recorded field.
#[derive(Debug, Clone, Copy)]
struct Print {
    hash: u64,
    /// The least leeway with which another value may pass for it.
    gives_at: Option<Leeway>,
}

/// The entries with the same method, origin and names of fields.
#[derive(Debug, Default)]
struct Bucket {
    entries: Vec<usize>,
    /// As many for each entry as it has fields.
    prints: Vec<Print>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Traits {
    /// The first part of its path that says what it is about.
    pub topic: u64,
    pub accept: Option<u64>,
    /// Those that the app has added, such as a tenant.
    pub own_headers: u64,
    pub is_write: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    buckets: FxHashMap<u64, Bucket>,
    pub traits: Vec<Traits>,
    /// In the order in which they began.
    pub writes: Vec<usize>,
}

fn hash_of(field: &Field) -> u64 {
    FxBuildHasher.hash_one((&field.value, field.is_text))
}

fn key_of(fields: &Fields, lacks_body: bool) -> u64 {
    let names: Vec<_> = fields.telling.iter().map(|field| &field.name).collect();
    FxBuildHasher.hash_one((&fields.method, &fields.origin, names, lacks_body))
}

/// `None` if it is no GraphQL.
fn graphql_only_asks(fields: &Fields) -> Option<bool> {
    let mut documents = fields.telling.iter().filter(|it| it.key() == "query" && it.value.contains('{')).peekable();
    documents.peek()?;
    Some(documents.all(|document| !document.value.split(' ').any(|word| word == "mutation")))
}

/// Whether it is a GraphQL query, which changes nothing although it is a POST.
pub fn is_graphql_query(request: &Request) -> bool {
    graphql_only_asks(&Fields::of(request)) == Some(true)
}

pub(crate) fn is_own_header(name: &str) -> bool {
    let words = words_of(name);
    let is_noise = |word: &String| {
        ["request", "trace", "correlation", "token", "key", "csrftoken", "devtools"].contains(&word.as_str())
    };
    words.first().is_some_and(|word| word == "x") && !words.iter().any(is_noise)
}

impl Print {
    fn of(field: &Field) -> Print {
        let gives_at = match &field.value {
            _ if is_open(field) => Some(Leeway::Placeholders),
            value if instant_ms(value).is_some() => Some(Leeway::Clocks),
            value if is_uuid(value) || (is_random(value) && field.may_be_made_up()) => Some(Leeway::Randoms),
            _ => None,
        };
        Print { hash: hash_of(field), gives_at }
    }
}

impl Traits {
    pub fn of(request: &Request, fields: &Fields) -> Traits {
        let path: Vec<_> = fields.telling.iter().filter(|it| it.name.starts_with(PATH)).map(|it| &it.value).collect();
        let is_prefix = |part: &str| {
            matches!(part, "api" | "rest") || part.strip_prefix('v').is_some_and(|it| it.parse::<f32>().is_ok())
        };
        let topic = path
            .iter()
            .find(|part| !is_prefix(part))
            .map(|part| part.trim_end_matches(".json").trim_end_matches(".html"));
        let reads = |part: &&String| words_of(part).iter().any(|word| READING_WORDS.contains(&word.as_str()));
        let names_a_question =
            || request.method == "POST" && path.iter().rfind(|part| !part.is_empty()).is_some_and(reads);
        let only_asks = graphql_only_asks(fields).unwrap_or_else(names_a_question);
        Traits {
            topic: FxBuildHasher.hash_one((&fields.origin.trim_start_matches(char::is_alphabetic), topic)),
            accept: header(&request.headers, "accept").map(|accept| FxBuildHasher.hash_one(accept.split(',').next())),
            own_headers: request
                .headers
                .iter()
                .filter(|(name, _)| is_own_header(name))
                .fold(0, |sum, (name, value)| sum ^ FxBuildHasher.hash_one((name.to_ascii_lowercase(), value))),
            is_write: !request.is_safe() && !only_asks && request.resource != "ping",
        }
    }
}

impl Index {
    pub fn of(entries: &[Entry]) -> Index {
        let mut index = Index::default();
        for (number, entry) in entries.iter().enumerate() {
            let fields = Fields::of(&entry.request);
            let bucket = index.buckets.entry(key_of(&fields, entry.lacks_request_body)).or_default();
            bucket.entries.push(number);
            bucket.prints.extend(fields.telling.iter().map(Print::of));
            let traits = Traits::of(&entry.request, &fields);
            index.traits.push(traits);
            index.writes.extend((traits.is_write && entry.reply().is_some()).then_some(number));
        }
        index
    }

    /// Those entries whose every field is today's, or may pass for it.
    pub fn candidates(&self, today: &Fields, lacks_body: bool, comparison: &Comparison) -> Vec<usize> {
        let Some(bucket) = self.buckets.get(&key_of(today, lacks_body)) else { return Vec::new() };
        let wanted: Vec<_> = today.telling.iter().map(|it| (hash_of(it), comparison.leeway_for(it))).collect();
        let may_pass = |(print, &(hash, leeway)): (&Print, &(u64, Option<Leeway>))| {
            print.hash == hash || leeway.is_none_or(|leeway| print.gives_at.is_some_and(|needed| needed <= leeway))
        };
        let rows = bucket.entries.iter().zip(bucket.prints.chunks(wanted.len().max(1)));
        rows.filter(|(_, prints)| prints.iter().zip(&wanted).all(may_pass)).map(|(number, _)| *number).collect()
    }
}
