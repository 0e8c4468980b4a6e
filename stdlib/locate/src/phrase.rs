//! The grammar of targets in words: `[the] [second] label [button] [in the row with anchor]`.

use truetap_types::{Query, Relation, Target};

use crate::roles::{Noun, nouns, role_named};
use crate::text::fold;

/// One way to understand a target.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Reading {
    pub label: Option<String>,
    pub noun: Option<Noun>,
    pub focused: bool,
    /// Its ids, selectors, relations and place among equals.
    pub query: Query,
}

const ORDINALS: [&str; 12] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh",
    "twelfth",
];
/// A longer link comes before any that it begins or ends with.
const LINKS: [(&str, Relation); 8] = [
    (
        "in the row with|in the row of|in the row for|in the row containing|in the card with|in the card for|in the item with|\
      on the row with|on the card with|in the line with|in the same row as|in row",
        Relation::Row,
    ),
    ("next to|beside|near|by", Relation::Near),
    ("to the left of|left of", Relation::LeftOf),
    ("to the right of|right of", Relation::RightOf),
    ("above|over", Relation::Above),
    ("below|under|beneath", Relation::Below),
    ("inside|within|in|on", Relation::Within),
    ("for|of", Relation::Row),
];
const MOST_SPLITS: usize = 6;

impl Reading {
    pub fn of_label(label: &str) -> Reading {
        Reading { label: Some(label.to_owned()), ..Reading::default() }
    }

    pub fn of_query(query: &Query) -> Reading {
        let noun = query.role.as_deref().and_then(role_named);
        Reading { label: query.text.clone(), noun, focused: false, query: query.clone() }
    }
}

fn ordinal(word: &str) -> Option<i64> {
    let number =
        ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok()).filter(|it| *it > 0);
    let spelt = ORDINALS.iter().position(|it| *it == word).map(|index| index as i64 + 1);
    number.or(spelt).or((word == "last").then_some(-1))
}

fn unquoted(label: &str) -> &str {
    ['"', '\''].iter().find_map(|quote| label.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(label)
}

/// The readings of a phrase with no relation in it, most literal first.
fn simple_readings(phrase: &str) -> Vec<Reading> {
    let phrase = ["the ", "a ", "an "].iter().find_map(|article| phrase.strip_prefix(article)).unwrap_or(phrase);
    let mut heads = vec![(phrase, None)];
    heads.extend(phrase.split_once(' ').and_then(|(first, rest)| Some((rest, Some(ordinal(first)?)))));
    let (mut labelled, mut unlabelled) = (Vec::new(), Vec::new());
    for (head, nth) in heads {
        let reading = |label: Option<&str>, noun, focused| {
            let mut reading =
                Reading { label: label.map(|label| unquoted(label).to_owned()), noun, focused, ..Reading::default() };
            reading.query.nth = nth;
            reading
        };
        labelled.push(reading(Some(head), None, false));
        for (name, noun) in nouns() {
            let before = head.strip_suffix(name).and_then(|rest| rest.strip_suffix(' '));
            let after = head.strip_prefix(name).and_then(|rest| {
                [" with ", " called ", " named ", " labelled ", " labeled "].iter().find_map(|it| rest.strip_prefix(it))
            });
            match before
                .or(after)
                .or_else(|| head.strip_prefix(name)?.strip_prefix(' ').filter(|rest| unquoted(rest) != *rest))
            {
                Some("focused" | "active" | "current") if noun.is_field() => {
                    unlabelled.push(reading(None, Some(noun), true))
                }
                Some("focused") => unlabelled.push(reading(None, Some(noun), true)),
                Some(label) => labelled.push(reading(Some(label), Some(noun), false)),
                None if head == name && noun != Noun::Plain => unlabelled.push(reading(None, Some(noun), false)),
                None => {}
            }
        }
        unlabelled.extend((head == "focused element").then(|| reading(None, None, true)));
    }
    labelled.into_iter().chain(unlabelled).collect()
}

/// Every reading of a phrase but the phrase as one label.
pub(crate) fn parsed_readings(words: &str) -> Vec<Reading> {
    let phrase = words.split_whitespace().map(fold).collect::<Vec<_>>().join(" ");
    let mut readings = simple_readings(&phrase);
    readings.retain(|reading| *reading != Reading::of_label(&phrase));
    // A bare noun is too likely a label that has gone missing: `Select`, `Menu`, `Title`.
    if !phrase.contains(' ') {
        readings.clear();
    }
    let links = LINKS
        .iter()
        .flat_map(|(links, relation)| links.split('|').map(|link| (format!(" {} ", link.trim()), *relation)));
    let mut taken: Vec<std::ops::Range<usize>> = Vec::new();
    for (link, relation) in links {
        for (start, _) in phrase.match_indices(&link) {
            let quoted = phrase[..start].matches('"').count() % 2 == 1;
            if quoted || taken.len() >= MOST_SPLITS || taken.iter().any(|range| range.contains(&(start + 1))) {
                continue;
            }
            taken.push(start..start + link.len());
            let anchor = Target::from(unquoted(&phrase[start + link.len()..]));
            readings.extend(simple_readings(&phrase[..start]).into_iter().map(|mut reading| {
                reading.query.relations.push((relation, anchor.clone()));
                reading
            }));
        }
    }
    readings
}
