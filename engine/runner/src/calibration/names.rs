//! Telling whether two names, of fields or of a path's segments, stand for the same thing.

/// Names that APIs commonly trade for one another.
const SYNONYMS: [&[&str]; 8] = [
    &["name", "title", "label"],
    &["price", "amount", "cost"],
    &["qty", "quantity"],
    &["count", "total"],
    &["error", "message", "msg", "detail", "reason"],
    &["description", "desc", "summary"],
    &["status", "state"],
    &["url", "href", "link"],
];
const SHORTEST_HASH: usize = 16;

/// In lower case, whether it is written in snake, kebab or camel case.
pub(super) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_small) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((follows_small && letter.is_uppercase()).then_some(' '));
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        follows_small = letter.is_lowercase() || letter.is_numeric();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// The same for every letter case, and for singular and plural.
pub(super) fn stem(name: &str) -> String {
    let joined = words(name).concat();
    match joined.strip_suffix("ies") {
        Some(start) => format!("{start}y"),
        None => joined.strip_suffix('s').unwrap_or(&joined).to_owned(),
    }
}

/// One has all the words of the other, as `unit_price` has of `price`, or they are synonyms.
pub(super) fn are_related(one: &[String], other: &[String]) -> bool {
    let is_within = |few: &[String], many: &[String]| !few.is_empty() && few.iter().all(|word| many.contains(word));
    let is_among = |name: &[String], group: &[&str]| matches!(name, [word] if group.contains(&word.as_str()));
    is_within(one, other) || is_within(other, one) || SYNONYMS.iter().any(|it| is_among(one, it) && is_among(other, it))
}

/// Whether it is data, such as a number, a date or a UUID, and not a word of the API.
pub(super) fn is_identifier(name: &str) -> bool {
    let is_hash = name.len() >= SHORTEST_HASH && name.chars().all(|it| it.is_ascii_hexdigit() || it == '-');
    is_hash || name.starts_with(|first: char| first.is_ascii_digit()) || name.find('@').is_some_and(|at| at > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stem_is_the_same_in_any_style() {
        assert_eq!(["line_item", "lineItems", "Line-Items", "LINE_ITEM"].map(stem), ["lineitem"; 4]);
        assert_eq!(stem("categories"), stem("category"));
    }

    #[test]
    fn names_are_related_by_whole_words() {
        let related = |one, other| are_related(&words(one), &words(other));
        assert!(related("price", "unitPrice") && related("name", "title"));
        assert!(!related("id", "width") && !related("first_name", "last_name") && !related("", "a"));
    }
}
