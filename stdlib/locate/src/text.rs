//! Comparing text as a person reads it: folded, but never fuzzy.

use unicode_normalization::UnicodeNormalization;

/// What a form may say after a field's name.
const REQUIREMENTS: &str = "required optional 必須 任意 必填 选填";

/// Whether a character belongs to a script that is written without spaces.
fn is_unspaced(character: char) -> bool {
    matches!(character as u32,
        0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1780..=0x17FF | 0x2E80..=0xA4CF | 0xF900..=0xFAFF | 0x20000..=0x3FFFF)
}

/// Whether a word is in a list of them, parted by spaces.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Evens out case, spacing, typographic quotes and dashes, and NFKC differences.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut spaced = false;
    let mut push = |character: char| {
        let character = match character {
            '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{fe0e}'
            | '\u{fe0f}'
            | '\u{feff}' => return,
            '‘' | '’' | '‚' | '‛' | '′' | 'ʼ' => '\'',
            '“' | '”' | '„' | '‟' => '"',
            '‐' | '‑' | '‒' | '–' | '—' | '―' | '−' => '-',
            'ς' => 'σ',
            _ if character.is_whitespace() => return spaced = true,
            _ => character,
        };
        let last = folded.chars().next_back();
        if std::mem::take(&mut spaced) && last.is_some_and(|last| !is_unspaced(last) && !is_unspaced(character)) {
            folded.push(' ');
        }
        match character {
            'ß' => folded.push_str("ss"),
            'İ' => folded.push('i'),
            _ => folded.extend(character.to_lowercase()),
        }
    };
    if text.is_ascii() {
        text.chars().for_each(&mut push)
    } else {
        text.nfkc().for_each(&mut push)
    }
    folded
}

/// A folded label without the marks that may trail it: a colon, a star, an ellipsis, a bracketed count.
pub(crate) fn bare(mut label: &str) -> &str {
    loop {
        let mut shorter = label.trim_end_matches([':', '*', '※', ' ']).trim_start_matches(['*', ' ']);
        shorter = shorter.strip_suffix("...").unwrap_or(shorter);
        let bracketed = shorter.strip_suffix([')', ']', '】']).and_then(|open| open.rsplit_once(['(', '[', '【']));
        if let Some((before, inside)) = bracketed {
            let is_count = !inside.is_empty() && inside.chars().all(|it| it.is_ascii_digit() || ",.+ ".contains(it));
            if is_count || is_among(inside, REQUIREMENTS) {
                shorter = before;
            }
        }
        shorter = ["必須", "必填"].iter().find_map(|mark| shorter.strip_suffix(mark)).unwrap_or(shorter);
        if shorter.is_empty() || shorter.len() == label.len() {
            return label;
        }
        label = shorter;
    }
}

/// Words to look for in lines of text.
#[derive(Debug, Clone, PartialEq)]
pub struct Phrase(String);

impl Phrase {
    pub fn new(words: &str) -> Phrase {
        Phrase(fold(words))
    }

    /// How often the phrase stands whole in a line that has been folded.
    pub fn count_in(&self, folded: &str) -> usize {
        places(folded, &self.0).count()
    }

    pub fn is_in(&self, line: &str) -> bool {
        self.count_in(&fold(line)) > 0
    }
}

/// Where `words` begins in `line` without splitting a word or a number. Both are folded.
pub(crate) fn places<'a>(line: &'a str, words: &'a str) -> impl Iterator<Item = usize> + 'a {
    let mut from = 0;
    std::iter::from_fn(move || {
        let first = words.chars().next()?;
        loop {
            let start = from + line.get(from..)?.find(words)?;
            from = start + first.len_utf8();
            if starts_whole(&line[..start], words) && ends_whole(words, &line[start + words.len()..]) {
                return Some(start);
            }
        }
    })
}

fn is_wordy(character: char) -> bool {
    (character.is_alphanumeric() || unicode_normalization::char::is_combining_mark(character))
        && !is_unspaced(character)
}

fn starts_whole(before: &str, words: &str) -> bool {
    let mut back = before.chars().rev();
    let (Some(first), Some(last), earlier) = (words.chars().next(), back.next(), back.next()) else { return true };
    let is_amount = first.is_ascii_digit()
        || (!first.is_alphanumeric() && words.chars().nth(1).is_some_and(|it| it.is_ascii_digit()));
    let splits_number = first.is_ascii_digit() && ".,:".contains(last) && earlier.is_some_and(|it| it.is_ascii_digit());
    let drops_point = first.is_ascii_digit() && last == '.' && earlier.is_none_or(|it| it == ' ' || it == '$');
    let drops_minus = is_amount && last == '-' && earlier.is_none_or(|it| !it.is_alphanumeric());
    let drops_negation = ["non-", "un-", "not-"]
        .iter()
        .any(|prefix| before.strip_suffix(prefix).is_some_and(|rest| !rest.ends_with(is_wordy)));
    !(is_wordy(first) && is_wordy(last) || splits_number || drops_point || drops_minus || drops_negation)
}

fn ends_whole(words: &str, after: &str) -> bool {
    let mut ahead = after.chars();
    let (Some(last), Some(next), later) = (words.chars().next_back(), ahead.next(), ahead.next()) else { return true };
    let splits_number = last.is_ascii_digit() && ".,:".contains(next) && later.is_some_and(|it| it.is_ascii_digit());
    !(is_wordy(last) && is_wordy(next) || splits_number || (last == 'n' && after.starts_with("'t")))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn words_and_numbers_match_whole() {
        let seen = [
            ("$4", "Postage is $4."),
            ("we're open 9-5", "WE’RE   OPEN 9–5"),
            ("承りました", "ご注文を承りました。"),
            ("3件", "結果 3 件"),
            ("ABC 12", "ＡＢＣ\u{a0}１２"),
            ("5", "pages 3-5"),
            ("Ann", "Ann's basket"),
            ("STRASSE", "Straße"),
        ];
        let unseen = [
            ("$10", "$100"),
            ("$10", "$10.50"),
            ("$1", "$1,000"),
            ("50", "$10.50"),
            ("$5", "Balance -$5"),
            ("5 items", "15 items"),
            ("3件", "13件"),
            ("paid", "Unpaid"),
            ("You can", "You can't"),
            ("refundable", "Non-refundable"),
            ("10", "10:30"),
            ("cafe", "café"),
            ("", "anything"),
        ];
        for (words, line) in seen {
            assert!(Phrase::new(words).is_in(line), "{words} in {line}");
        }
        for (words, line) in unseen {
            assert!(!Phrase::new(words).is_in(line), "{words} not in {line}");
        }
    }

    #[test]
    fn trailing_marks_are_no_part_of_a_label() {
        for (label, expected) in
            [("name: *", "name"), ("cart (12)", "cart"), ("size (cm)", "size (cm)"), ("*", "*"), ("(3)", "(3)")]
        {
            assert_eq!(bare(label), expected);
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_is_found_in_itself_and_between_spaces(text in "\\PC{1,12}") {
            prop_assume!(text.nfkc().next().is_some_and(char::is_alphanumeric));
            let phrase = Phrase::new(&text);
            prop_assert!(phrase.is_in(&text));
            let sentence = format!("see | {text} | now");
            prop_assert!(phrase.is_in(&sentence));
        }
    }
}
