//! What a pattern that matched nothing has to say to match a request that it clearly meant.

use truetap_driver::Request;
use truetap_sandbox::{RequestPattern, wildcard_match};
use url::Url;

use super::names::{is_identifier, stem};

const MOST_SLIPS: usize = 3;
/// Segments that say where an API lives, not what is asked of it.
const PREFIXES: [&str; 2] = ["api", "rest"];
/// No write becomes a GET: a page that reads an address may simply not have written to it yet.
const NEW_METHODS: [(&str, &[&str]); 4] =
    [("GET", &["POST"]), ("POST", &["PUT", "PATCH"]), ("PUT", &["POST", "PATCH"]), ("PATCH", &["POST", "PUT"])];

/// A pattern's text, in pieces that join to it again.
#[derive(Clone, PartialEq)]
struct Pieces {
    /// With the space after it.
    method: String,
    origin: String,
    segments: Vec<String>,
    query: Option<String>,
}

/// The nearest patterns that match. If the request's reply `is_alike` the mock's, one segment may differ outright.
pub(super) fn corrections(pattern: &str, request: &Request, is_alike: bool) -> Vec<String> {
    let Ok(url) = Url::parse(&request.url) else { return Vec::new() };
    let real: Vec<&str> = url.path().split('/').skip(1).collect();
    let old = Pieces::of(pattern);
    let bold = if is_alike { old.with_another_segment(&real) } else { Vec::new() };
    let (mut candidates, mut bold) = (vec![old], Some(bold));
    for _ in 0..MOST_SLIPS {
        let slips = |it: &Pieces| [it.with_segment_slips(&real), it.with_method(request), it.with_query(&url)].concat();
        candidates = candidates.iter().flat_map(slips).chain(bold.take().into_iter().flatten()).collect();
        candidates.sort_by_cached_key(Pieces::text);
        candidates.dedup();
        let matches = |it: &String| RequestPattern::parse(it).is_ok_and(|it| it.matches(&request.method, &request.url));
        let found: Vec<String> = candidates.iter().map(Pieces::text).filter(matches).collect();
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

fn is_version(segment: &str) -> bool {
    segment.strip_prefix(['v', 'V']).is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

fn is_prefix(segment: &str) -> bool {
    is_version(segment) || PREFIXES.contains(&segment)
}

fn is_word(segment: &str) -> bool {
    !segment.is_empty() && !segment.contains('*') && !is_identifier(segment)
}

impl Pieces {
    fn of(pattern: &str) -> Pieces {
        let is_method = |word: &str| word == "*" || word.chars().all(|letter| letter.is_ascii_alphabetic());
        let split = pattern.trim_start().split_once(char::is_whitespace).filter(|(word, _)| is_method(word));
        let address = split.map_or(pattern, |(_, address)| address).trim_start();
        let (base, query) = address.split_once('?').map_or((address, None), |(base, query)| (base, Some(query)));
        let host = base.find("://").map_or(0, |at| at + 3);
        let (origin, path) = base.split_at(base[host..].find('/').map_or(base.len(), |at| host + at));
        Pieces {
            method: pattern[..pattern.len() - address.len()].to_owned(),
            origin: origin.to_owned(),
            segments: path.split('/').skip(1).map(str::to_owned).collect(),
            query: query.map(str::to_owned),
        }
    }

    fn text(&self) -> String {
        let path: String = self.segments.iter().flat_map(|segment| ["/", segment]).collect();
        let query: String = self.query.iter().flat_map(|query| ["?", query]).collect();
        format!("{}{}{path}{query}", self.method, self.origin)
    }

    fn spliced(&self, places: std::ops::Range<usize>, segment: Option<String>) -> Pieces {
        let mut pieces = self.clone();
        pieces.segments.splice(places, segment);
        pieces
    }

    /// The request's segments that the pattern doesn't spell out.
    fn unnamed<'a>(&self, real: &[&'a str]) -> Vec<&'a str> {
        let is_named = |real: &str| self.segments.iter().any(|own| own != "*" && wildcard_match(own, real));
        real.iter().copied().filter(|real| !is_named(real) && !real.contains('*')).collect()
    }

    /// With one segment that the request lacks `replaced` or dropped, or with one of the request's put in.
    fn edited(&self, real: &[&str], may_move: fn(&str) -> bool, replaces: fn(&str, &str) -> bool) -> Vec<Pieces> {
        let (unnamed, mut found) = (self.unnamed(real), Vec::new());
        for (place, own) in self.segments.iter().enumerate() {
            let (word, is_last) = (own.trim_matches('*'), place + 1 == self.segments.len());
            let put_in = unnamed.iter().filter(|new| may_move(new) && own != "*");
            found.extend(put_in.map(|new| self.spliced(place..place, Some((*new).to_owned()))));
            if word.is_empty() || real.iter().any(|real| wildcard_match(own, real)) {
                continue;
            }
            let replacements = unnamed.iter().filter(|new| replaces(word, new));
            found.extend(replacements.map(|new| self.spliced(place..place + 1, Some(own.replacen(word, new, 1)))));
            // A star beside it would take in whatever stands there now.
            let is_superseded = is_version(word) && unnamed.iter().any(|new| is_version(new));
            let widens = !is_last && self.segments[place + 1] == "*" && !is_prefix(word);
            found.extend(
                (may_move(own) && !is_last && !is_superseded && !widens).then(|| self.spliced(place..place + 1, None)),
            );
        }
        found
    }

    fn with_segment_slips(&self, real: &[&str]) -> Vec<Pieces> {
        let is_respelling = |old: &str, new: &str| match is_version(old) {
            true => is_version(new),
            false => is_word(old) && stem(old) == stem(new),
        };
        let (mut found, end) = (self.edited(real, is_prefix, is_respelling), self.segments.len());
        match (self.segments.last().map(String::is_empty), real.last().map(|last| last.is_empty())) {
            (Some(false), Some(true)) => found.push(self.spliced(end..end, Some(String::new()))),
            (Some(true), Some(false)) if end > 1 => found.push(self.spliced(end - 1..end, None)),
            _ => {}
        }
        found
    }

    fn with_another_segment(&self, real: &[&str]) -> Vec<Pieces> {
        self.edited(real, is_word, |old, new| is_word(old) && is_word(new))
    }

    fn with_method(&self, request: &Request) -> Vec<Pieces> {
        let old = self.method.trim();
        let is_allowed =
            |(from, to): &(&str, &[&str])| from.eq_ignore_ascii_case(old) && to.contains(&&*request.method);
        let new = if old.contains(char::is_lowercase) { request.method.to_lowercase() } else { request.method.clone() };
        let pieces = || Pieces { method: self.method.replacen(old, &new, 1), ..self.clone() };
        NEW_METHODS.iter().any(is_allowed).then(pieces).into_iter().collect()
    }

    /// With another name for a parameter that the request lacks.
    fn with_query(&self, url: &Url) -> Vec<Pieces> {
        let own: Vec<&str> = self.query.iter().flat_map(|query| query.split('&')).collect();
        let real: Vec<&str> =
            url.query().unwrap_or_default().split('&').filter_map(|it| it.split('=').next()).collect();
        let mut found = Vec::new();
        for (place, pair) in own.iter().enumerate() {
            let name = pair.split_once('=').map(|(name, _)| name.trim_start_matches('*'));
            let Some(name) = name.filter(|name| is_word(name) && !real.contains(name)) else { continue };
            for new in real.iter().filter(|new| is_word(new)) {
                let renamed = pair.replacen(name, new, 1);
                let query = [&own[..place], &[&renamed], &own[place + 1..]].concat().join("&");
                found.push(Pieces { query: Some(query), ..self.clone() });
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corrected(pattern: &str, request: &str, is_alike: bool) -> Vec<String> {
        let (method, path) = request.split_once(' ').unwrap();
        let request =
            Request { method: method.into(), url: format!("https://shop.example{path}"), ..Request::default() };
        corrections(pattern, &request, is_alike)
    }

    #[test]
    fn a_clear_slip_is_corrected_in_the_patterns_own_style() {
        for (pattern, request, expected) in [
            ("GET /api/v1/items*", "GET /api/v2/items?page=1", "GET /api/v2/items*"),
            ("/api/v1/items/*/reviews", "GET /api/v2/items/7/reviews", "/api/v2/items/*/reviews"),
            ("/api/v1/*", "GET /api/v2/items/7", "/api/v2/*"),
            ("*/v1/items", "GET /api/v2/items", "*/v2/items"),
            ("https://shop.example/items", "GET /api/v2/items", "https://shop.example/api/v2/items"),
            ("/api/v1/items", "GET /api/items", "/api/items"),
            ("post  /v1/line_item/*", "PUT /v2/line-items/3", "put  /v2/line-items/*"),
            ("/items", "GET /items/", "/items/"),
            ("/search?q=lamp*", "GET /search?query=lamp&page=1", "/search?query=lamp*"),
        ] {
            assert_eq!(corrected(pattern, request, false), [expected]);
        }
    }

    #[test]
    fn another_request_is_not_taken_for_the_one_meant() {
        for (pattern, request) in [
            ("POST /api/items", "GET /api/items"),
            ("DELETE /api/items/7", "PUT /api/items/7"),
            ("/api/items/7", "GET /api/items/8"),
            ("/api/items/*", "GET /api/items"),
            ("/api/items/*", "GET /api/cart"),
            ("https://pay.example/charge", "GET /charge"),
        ] {
            assert_eq!(corrected(pattern, request, true), [""; 0], "{pattern}");
        }
    }

    #[test]
    fn another_word_needs_a_reply_that_is_alike() {
        assert_eq!(corrected("/api/items*", "GET /api/products", false), [""; 0]);
        assert_eq!(corrected("/api/items*", "GET /api/products", true), ["/api/products*"]);
        assert_eq!(corrected("/api/items", "GET /api/shop/items", true), ["/api/shop/items"]);
    }
}
