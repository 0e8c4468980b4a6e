//! What says that a candidate is another thing than the remembered one, however well it scores.

use truetap_types::Fingerprint;

use crate::profile::{Profile, Set, dice, words};
use crate::{Grounds, Likeness, Trait};

/// From here on, two headings are taken for one.
const ALIKE_HEADINGS: f64 = 0.6;
/// Below the first, nothing around it is as it was. From the second on, most is.
const NEIGHBOURS: [f64; 2] = [0.2, 0.5];

/// What these do depends wholly on the question above them.
const ANSWERS: [&str; 6] = ["yes", "ok", "confirm", "continue", "delete", "remove"];

fn differ(one: &str, other: &str) -> bool {
    !one.is_empty() && !other.is_empty() && one != other
}

fn word_set(text: &str) -> Set {
    words(text).into_iter().collect()
}

fn is_other_heading(old: &str, new: &str) -> bool {
    !old.is_empty() && dice(&word_set(old), &word_set(new)) < ALIKE_HEADINGS
}

/// A numbered id may be only a place in a list.
pub(crate) fn has_own_id(old: &Fingerprint, new: &Fingerprint) -> bool {
    let is_own = |(old, new): (&String, &String)| old == new && old.ends_with(|it: char| !it.is_ascii_digit());
    !differ(&old.test_id, &new.test_id) && [(&old.test_id, &new.test_id), (&old.id, &new.id)].into_iter().any(is_own)
}

/// `/product/1001` and `/product/2002`.
fn lead_to_other_records(old: &Fingerprint, new: &Fingerprint) -> bool {
    let [old, new] = [old, new].map(|it| Profile::of(it).address);
    let unnumbered = |address: &str| address.replace(|it: char| it.is_ascii_digit(), "");
    differ(&old, &new) && unnumbered(&old) == unnumbered(&new)
}

pub(crate) fn objection(old: &Fingerprint, new: &Fingerprint, likeness: &Likeness) -> Option<Grounds> {
    let has = |it: Trait| likeness.of(it) >= 1.0;
    let (same_label, neighbours) = (has(Trait::SameLabel), likeness.of(Trait::SameNeighbours));
    let is_vouched_for = has_own_id(old, new) || has(Trait::SameName) || has(Trait::SameAddress);
    let is_relabelled = !same_label && !old.label.is_empty();
    let has_other_key = differ(&old.test_id, &new.test_id) || (differ(&old.name, &new.name) && old.name.contains('='));
    if (is_relabelled && has_other_key && !has(Trait::SameRow))
        || (lead_to_other_records(old, new) && !has(Trait::SameRow) && !has_own_id(old, new))
    {
        return Some(Grounds::OtherItem);
    }
    if old.is_item && !same_label && !is_vouched_for && !has(Trait::RareClass) {
        return Some(Grounds::OtherItem);
    }
    // What follows needs the headings, which only memory has.
    let (old_title, old_section) =
        old.headings.as_ref().map(|[title, section]| (title, section)).filter(|_| old.row.is_empty())?;
    let [title, section] = new.headings.clone().unwrap_or_default();
    let (other_title, other_section) = (is_other_heading(old_title, &title), is_other_heading(old_section, &section));
    let lost_neighbours = !old.neighbours.is_empty() && neighbours < NEIGHBOURS[0];
    let is_elsewhere = if same_label || old.label.is_empty() {
        // `buy-mug` beside "Blue mug" is for that thing, and a bare "Edit" is for its section.
        let context = |it: &Fingerprint| {
            word_set(&format!("{} {}", it.neighbours, it.headings.clone().unwrap_or_default().join(" ")))
        };
        let (markup, new_markup, new_context) =
            (Profile::of(old).markup_words, Profile::of(new).markup_words, context(new));
        let has_lost = |word: &String| {
            word.len() > 2 && markup.contains(word) && !new_markup.contains(word) && !new_context.contains(word)
        };
        let is_for_another = context(old).iter().any(|word| has_lost(word) && !word_set(&old.label).contains(word));
        let is_bare = !old.label.contains(' ') || !section.is_empty();
        let answers_another = ANSWERS.contains(&old.label.to_lowercase().as_str())
            && !old.neighbours.is_empty()
            && neighbours < NEIGHBOURS[1];
        let is_another_blank = old.label.is_empty() && differ(&old.id, &new.id) && !has(Trait::RareClass);
        !is_vouched_for && (is_for_another || answers_another || is_another_blank || (other_section && is_bare))
    } else if is_vouched_for {
        (other_title || other_section) && lost_neighbours
    } else {
        other_title || other_section || lost_neighbours
    };
    is_elsewhere.then_some(Grounds::Elsewhere)
}
