//! Patterns in which `*` matches anything.

/// Whether all of `text` matches. Takes linear time.
pub fn wildcard_match(pattern: &str, text: &str) -> bool {
    literals_match(&pattern.split('*').collect::<Vec<_>>(), text)
}

/// Matches a pattern that is already split at its stars.
pub fn literals_match(literals: &[impl AsRef<str>], text: &str) -> bool {
    match literals {
        [] => text.is_empty(),
        [only] => only.as_ref() == text,
        // The earliest place for a literal leaves most room for the rest, so nothing is tried twice.
        [first, middle @ .., last] => text
            .strip_prefix(first.as_ref())
            .and_then(|rest| rest.strip_suffix(last.as_ref()))
            .and_then(|rest| middle.iter().try_fold(rest, |rest, literal| Some(rest.split_once(literal.as_ref())?.1)))
            .is_some(),
    }
}

/// The fewest characters to add, drop or replace so that `text` matches.
pub(crate) fn edits_to_match(pattern: &str, text: &str) -> usize {
    let text: Vec<char> = text.chars().collect();
    let mut edits: Vec<usize> = (0..=text.len()).collect();
    for wanted in pattern.chars() {
        let mut diagonal = edits[0];
        edits[0] += usize::from(wanted != '*');
        for (at, &found) in text.iter().enumerate() {
            let (left, above) = (edits[at], edits[at + 1]);
            edits[at + 1] = match wanted {
                '*' => left.min(above),
                _ => (left.min(above) + 1).min(diagonal + usize::from(wanted != found)),
            };
            diagonal = above;
        }
    }
    edits[text.len()]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn by_backtracking(pattern: &[char], text: &[char]) -> bool {
        match pattern {
            [] => text.is_empty(),
            ['*', rest @ ..] => (0..=text.len()).any(|skip| by_backtracking(rest, &text[skip..])),
            [first, rest @ ..] => text.first() == Some(first) && by_backtracking(rest, &text[1..]),
        }
    }

    #[test]
    fn many_stars_do_not_explode() {
        assert!(!wildcard_match(&format!("{}b*", "*a".repeat(500)), &"a".repeat(100_000)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn agrees_with_backtracking(pattern in "[aé*]{0,6}", text in "[aé]{0,7}") {
            let chars = |text: &str| text.chars().collect::<Vec<_>>();
            let matches = by_backtracking(&chars(&pattern), &chars(&text));
            prop_assert_eq!(wildcard_match(&pattern, &text), matches);
            prop_assert_eq!(edits_to_match(&pattern, &text) == 0, matches);
        }

        #[test]
        fn edits_without_stars_are_levenshtein(pattern in "[abé]{0,7}", text in "[abé]{0,7}") {
            prop_assert_eq!(edits_to_match(&pattern, &text), strsim::levenshtein(&pattern, &text));
        }
    }
}
