//! Matching URLs, however their characters are escaped.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::wildcard::{edits_to_match, literals_match};

/// Escapes that stay, because decoding them would move a boundary of the URL.
const KEPT_IN_PATH: &[&str] = &["%2F", "%3F", "%23"];
const KEPT_IN_QUERY: &[&str] = &["%26", "%23"];
/// Edit distance is quadratic, so only this many characters of each side are weighed.
const WEIGHED_CHARS: usize = 300;

/// Whether a page's address matches. A pattern that starts with `/` is for the whole path, any other for the
/// whole URL. The query counts only if the pattern has `?`, and the fragment only if it has `#`.
pub fn address_matches(pattern: &str, url: &str) -> bool {
    AddressPattern::new(pattern.trim()).matches(url)
}

/// A pattern's parts, each split at its stars and decoded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct AddressPattern {
    path_only: bool,
    base: Vec<String>,
    query: Option<Vec<String>>,
    fragment: Option<Vec<String>>,
}

impl AddressPattern {
    pub(crate) fn new(pattern: &str) -> Self {
        let (rest, fragment) = split_off(pattern, '#');
        let (base, query) = split_off(rest, '?');
        let literals = |part: &str, kept| part.split('*').map(|literal| decode(literal, kept)).collect();
        Self {
            path_only: base.starts_with('/'),
            // A bare query or fragment is on any page.
            base: literals(
                &if base.is_empty() && !pattern.is_empty() { "*".into() } else { tidy_origin(base) },
                KEPT_IN_PATH,
            ),
            query: query.map(|query| literals(query, KEPT_IN_QUERY)),
            fragment: fragment.map(|fragment| literals(fragment, &[])),
        }
    }

    pub(crate) fn matches(&self, url: &str) -> bool {
        let (rest, fragment) = split_off(url, '#');
        let (_, query) = split_off(rest, '?');
        literals_match(&self.base, &self.base_of(url)) && self.query_matches(query) && self.fragment_matches(fragment)
    }

    /// How far `url` is from matching, unless it is too far to be what was meant.
    pub(crate) fn distance(&self, url: &str) -> Option<usize> {
        let clip = |text: &str| text.chars().take(WEIGHED_CHARS).collect::<String>();
        let (pattern, base) = (clip(&self.base.join("*")), clip(&self.base_of(url)));
        // A forgotten prefix, such as `/api/v2`, is one slip however long it is.
        let edits = edits_to_match(&pattern, &base).min(edits_to_match(&format!("*{pattern}"), &base) + 2);
        let literal_chars = pattern.chars().filter(|&character| character != '*').count();
        let wrong_query = !self.query_matches(split_off(url, '?').1);
        (edits <= literal_chars / 3).then_some(edits + usize::from(wrong_query))
    }

    /// The path, or the URL up to its query, as this pattern needs.
    fn base_of(&self, url: &str) -> String {
        let base = url.split(['?', '#']).next().unwrap_or(url);
        match Url::parse(base) {
            Ok(url) if self.path_only => decode(url.path(), KEPT_IN_PATH),
            Ok(url) => decode(url.as_str(), KEPT_IN_PATH),
            Err(_) => decode(base, KEPT_IN_PATH),
        }
    }

    fn query_matches(&self, query: Option<&str>) -> bool {
        let Some(wanted) = &self.query else { return true };
        let Some(query) = query else { return wanted == &[""] };
        // Forms send a space as `+`.
        [query, &query.replace('+', " ")].iter().any(|query| literals_match(wanted, &decode(query, KEPT_IN_QUERY)))
    }

    fn fragment_matches(&self, fragment: Option<&str>) -> bool {
        let Some(wanted) = &self.fragment else { return true };
        let Some(fragment) = fragment else { return wanted == &[""] };
        // A hash router keeps its query inside the fragment.
        [fragment, split_off(fragment, '?').0].iter().any(|fragment| literals_match(wanted, &decode(fragment, &[])))
    }
}

fn split_off(text: &str, mark: char) -> (&str, Option<&str>) {
    text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)))
}

/// Spells a starless origin as browsers do: in lower case and Punycode, with no default port and with a path.
fn tidy_origin(base: &str) -> String {
    let Some((_, after_scheme)) = base.split_once("://") else { return base.into() };
    let path = after_scheme.find('/').map_or("", |at| &after_scheme[at..]);
    let origin = &base[..base.len() - path.len()];
    match Url::parse(origin) {
        Ok(url) if url.has_host() && !origin.contains('*') && !path.is_empty() => {
            format!("{}{path}", url.as_str().trim_end_matches('/'))
        }
        Ok(url) if url.has_host() && !origin.contains('*') => url.into(),
        _ => base.into(),
    }
}

/// Decodes all escapes but the `kept` ones.
fn decode(text: &str, kept: &[&str]) -> String {
    let protected = kept.iter().fold(text.to_owned(), |text, escape| {
        let doubled = escape.replace('%', "%25");
        text.replace(escape, &doubled).replace(&escape.to_lowercase(), &doubled)
    });
    let bytes: Vec<u8> = percent_decode_str(&protected).collect();
    // Bytes that aren't UTF-8 stay escaped, so that different ones stay different.
    bytes
        .utf8_chunks()
        .flat_map(|chunk| {
            std::iter::once(chunk.valid())
                .chain(chunk.invalid().iter().map(|&byte| percent_encoding::percent_encode_byte(byte)))
        })
        .collect()
}
