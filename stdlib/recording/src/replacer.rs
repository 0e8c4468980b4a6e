//! Replacing many strings in one pass.

use aho_corasick::{AhoCorasick, MatchKind};

/// Where a string counts as found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Anywhere,
    /// As the whole value of a field, in a query, a form, JSON, markup or a header.
    WholeValue,
    /// Not as the start of a longer host or port.
    Origin,
}

#[derive(Debug, Default)]
pub(crate) struct Replacer {
    finder: Option<AhoCorasick>,
    replacements: Vec<(String, Place)>,
}

impl Place {
    fn fits(self, before: &[u8], after: &[u8]) -> bool {
        match self {
            Place::Anywhere => true,
            Place::WholeValue => {
                let is_key = after.get(1..).is_some_and(|rest| rest.trim_ascii_start().starts_with(b":"));
                let is_quoted = |quote: &[u8]| before.ends_with(quote) && after.starts_with(quote) && !is_key;
                let is_between = |opening: &[u8], closings: &[u8]| {
                    before.ends_with(opening) && after.first().is_none_or(|next| closings.contains(next))
                };
                [&b"\""[..], b"'", b"\\\""].into_iter().any(is_quoted)
                    || (before.is_empty() && after.is_empty())
                    || [(&b"="[..], &b"&"[..]), (b">", b"<"), (b":", b"\r\n"), (b"\r\n\r\n", b"\r")]
                        .into_iter()
                        .any(|(opening, closings)| is_between(opening, closings))
            }
            Place::Origin => match after {
                [b'.' | b':', next, ..] | [next, ..] if next.is_ascii_alphanumeric() => false,
                _ => !after.starts_with(b"-") && !after.starts_with(b"%3A"),
            },
        }
    }
}

impl Replacer {
    /// Takes what to find, what to put there, and where. The longest string wins, and then the first.
    pub fn new(rules: impl IntoIterator<Item = (String, String, Place)>, ignores_case: bool) -> Replacer {
        let rules = rules.into_iter().filter(|(found, ..)| !found.is_empty());
        let (found, replacements): (Vec<_>, Vec<_>) = rules.map(|(found, put, place)| (found, (put, place))).unzip();
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostLongest).ascii_case_insensitive(ignores_case);
        let finder = (!found.is_empty()).then(|| builder.build(found).expect("far fewer strings than a finder holds"));
        Replacer { finder, replacements }
    }

    pub fn apply(&self, bytes: &mut Vec<u8>) {
        let (mut changed, mut kept_from) = (Vec::new(), 0);
        for found in self.finder.iter().flat_map(|finder| finder.find_iter(&bytes[..])) {
            let (put, place) = &self.replacements[found.pattern()];
            if place.fits(&bytes[..found.start()], &bytes[found.end()..]) {
                changed.extend_from_slice(&bytes[kept_from..found.start()]);
                changed.extend_from_slice(put.as_bytes());
                kept_from = found.end();
            }
        }
        if kept_from > 0 {
            changed.extend_from_slice(&bytes[kept_from..]);
            *bytes = changed;
        }
    }

    pub fn apply_to_text(&self, text: &mut String) {
        let mut bytes = std::mem::take(text).into_bytes();
        self.apply(&mut bytes);
        *text = String::from_utf8(bytes).expect("whole characters have replaced whole characters");
    }
}
