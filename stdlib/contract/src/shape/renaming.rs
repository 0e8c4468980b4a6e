//! Whether one field's name looks like a slip for another.

/// Shorter names are often a letter apart by chance, as `date` and `rate` are.
const MIN_MISSPELLED_CHARS: usize = 5;
const MIN_CONTAINED_CHARS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// `unit_price` for `price`.
    Related,
    /// `adress` for `address`.
    Misspelled,
    /// `firstName` for `first_name`.
    Restyled,
}

pub(super) fn likeness(one: &str, other: &str) -> Option<Likeness> {
    let (one, other) = (plain(one), plain(other));
    if one == other {
        return Some(Likeness::Restyled);
    }
    // `line2` is a sibling of `line1`.
    if one.trim_end_matches(char::is_numeric) == other.trim_end_matches(char::is_numeric) {
        return None;
    }
    let lengths = [one.chars().count(), other.chars().count()];
    let (shorter, longer) = (lengths[0].min(lengths[1]), lengths[0].max(lengths[1]));
    let edits = strsim::osa_distance(&one, &other);
    let is_swap = edits == 1 && sorted(&one) == sorted(&other);
    if is_swap || (edits == 1 && longer >= MIN_MISSPELLED_CHARS) {
        return Some(Likeness::Misspelled);
    }
    let is_contained = shorter >= MIN_CONTAINED_CHARS && (one.contains(&other) || other.contains(&one));
    (is_contained || edits <= longer / 3).then_some(Likeness::Related)
}

/// Drops case and the marks between words. A leading mark stays, since `_id` and `@id` often stand beside `id`.
fn plain(name: &str) -> String {
    let kept = name.char_indices().filter(|&(at, character)| at == 0 || character.is_alphanumeric());
    kept.flat_map(|(_, character)| character.to_lowercase()).collect()
}

fn sorted(name: &str) -> Vec<char> {
    let mut characters: Vec<char> = name.chars().collect();
    characters.sort_unstable();
    characters
}
