//! What says that a candidate is another thing than the remembered one, however well it scores.

use truetap_types::Fingerprint;

use crate::profile::{Profile, Set, dice, words};
use crate::{Grounds, Likeness, Trait};

/// From here on, two headings are taken for one.
const ALIKE_HEADINGS: f64 = 0.6;
/// Below the first, nothing around it is as it was. From the second on, most is.
const NEIGHBOURS: [f64; 2] = [0.2, 0.5];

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
        // `buy-mug` under "Blue mug" is for that thing, and so is a bare "Edit".
        let markup = Profile::of(old).markup_words;
        let is_for = |heading: &str| {
            word_set(heading)
                .iter()
                .any(|word| word.len() > 2 && markup.contains(word) && !word_set(&old.label).contains(word))
        };
        let is_bare = !old.label.contains(' ') || !section.is_empty();
        !is_vouched_for && ((other_title && is_for(old_title)) || (other_section && (is_for(old_section) || is_bare)))
    } else if is_vouched_for {
        (other_title || other_section) && lost_neighbours
    } else {
        other_section || lost_neighbours || new.label.is_empty() || (other_title && neighbours < NEIGHBOURS[1])
    };
    is_elsewhere.then_some(Grounds::Elsewhere)
}
