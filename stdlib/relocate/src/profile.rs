//! A fingerprint, cut into the pieces that are compared.

use rustc_hash::FxHashSet;
use truetap_locate::fold;
use truetap_types::Fingerprint;

pub(crate) type Set = FxHashSet<String>;

pub(crate) struct Profile<'a> {
    pub print: &'a Fingerprint,
    /// Folded words, with a space before and after each.
    pub label: String,
    pub trigrams: Set,
    /// Without its scheme, query and ending.
    pub address: String,
    pub address_words: Set,
    pub classes: Set,
    pub markup_words: Set,
    pub neighbours: String,
    pub neighbour_words: Set,
}

/// Folded, without punctuation.
pub(crate) fn words(text: &str) -> Vec<String> {
    fold(text).split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn spaced(text: &str) -> String {
    words(text).iter().fold(" ".to_owned(), |all, word| all + word + " ")
}

pub(crate) fn dice(one: &Set, other: &Set) -> f64 {
    2.0 * one.intersection(other).count() as f64 / (one.len() + other.len()).max(1) as f64
}

fn plain_address(address: &str) -> String {
    // It leads nowhere, and a script does the work.
    if address.ends_with('#') || address.starts_with("javascript:") {
        return String::new();
    }
    let address = address.split_once("://").map_or(address, |(_, rest)| rest.trim_start_matches("www."));
    let address = address.split('?').next().unwrap_or_default().trim_end_matches('/');
    address.trim_end_matches(".html").trim_end_matches(".htm").to_lowercase()
}

fn uncamel(text: &str) -> String {
    let before = std::iter::once(' ').chain(text.chars());
    let pieces = before.zip(text.chars()).map(|(last, it)| (last.is_lowercase() && it.is_uppercase(), it));
    pieces.flat_map(|(is_new_word, it)| is_new_word.then_some(' ').into_iter().chain([it])).collect()
}

impl Profile<'_> {
    pub fn of(print: &Fingerprint) -> Profile<'_> {
        let (label, address) = (spaced(&print.label), plain_address(&print.address));
        let letters: Vec<char> = label.chars().collect();
        // A character of Chinese or Japanese says as much as several letters.
        let length = if letters.iter().any(|it| *it >= '\u{2e80}') { 2 } else { 3 };
        let markup = [&print.test_id, &print.id, &print.name, &print.classes];
        Profile {
            print,
            trigrams: letters.windows(length).map(String::from_iter).collect(),
            label,
            address_words: words(address.split_once('/').map_or("", |(_, path)| path)).into_iter().collect(),
            address,
            classes: print.classes.split_whitespace().map(str::to_owned).collect(),
            markup_words: markup.into_iter().flat_map(|text| words(&uncamel(text))).collect(),
            neighbours: spaced(&print.neighbours),
            neighbour_words: words(&print.neighbours).into_iter().collect(),
        }
    }

    pub fn has_label(&self) -> bool {
        !self.trigrams.is_empty()
    }

    /// But for spaces and punctuation.
    pub fn has_label_of(&self, other: &Profile) -> bool {
        self.has_label() && self.label.split(' ').flat_map(str::chars).eq(other.label.split(' ').flat_map(str::chars))
    }
}
