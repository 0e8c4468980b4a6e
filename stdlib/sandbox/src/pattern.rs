//! Patterns such as `GET /api/items*`.

use std::fmt;

use truetap_driver::Request;

use crate::SandboxError;
use crate::address::AddressPattern;

/// An optional method, then a whole path (if it starts with `/`) or a whole URL. With no `?` the query is ignored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RequestPattern {
    method: Option<String>,
    typed_address: String,
    address: AddressPattern,
}

impl RequestPattern {
    /// Refuses a pattern that no request could match.
    pub fn parse(pattern: &str) -> Result<Self, SandboxError> {
        let refuse = |problem| Err(SandboxError::Pattern { pattern: pattern.into(), problem });
        let (method, address) = match pattern.trim().split_once(char::is_whitespace) {
            Some(("*", address)) => (None, address.trim_start()),
            Some((word, address)) if word.chars().all(|letter| letter.is_ascii_alphabetic()) => {
                (Some(word.to_ascii_uppercase()), address.trim_start())
            }
            _ => (None, pattern.trim()),
        };
        if !address.starts_with('/') && !could_start_url(address) {
            return refuse(
                "needs a path that starts with `/`, a whole URL or a leading `*`, as in \"GET /api/items*\"",
            );
        }
        if address.contains('#') {
            return refuse("has a `#`, but a request never carries a fragment");
        }
        Ok(Self { method, typed_address: address.into(), address: AddressPattern::new(address) })
    }

    pub fn is_for_sockets(&self) -> bool {
        let has_scheme = ["ws://", "wss://"].iter().any(|scheme| self.typed_address.starts_with(scheme));
        self.method.as_ref().map_or(has_scheme, |method| method == Request::SOCKET)
    }

    pub fn matches(&self, method: &str, url: &str) -> bool {
        self.method_matches(method) && self.address.matches(url)
    }

    /// The request that comes closest to matching, if any is close enough to have been meant.
    pub fn nearest<'a>(&self, requests: impl IntoIterator<Item = &'a Request>) -> Option<&'a Request> {
        requests
            .into_iter()
            .filter_map(|request| {
                let wrong_method = !self.method_matches(&request.method);
                Some(((self.address.distance(&request.url)?, wrong_method), request))
            })
            .min_by_key(|&(distance, _)| distance)
            .map(|(_, request)| request)
    }

    fn method_matches(&self, method: &str) -> bool {
        self.method.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(method))
    }
}

fn could_start_url(address: &str) -> bool {
    let is_scheme = |text: &str| text.chars().all(|letter| letter.is_ascii_alphabetic());
    let before_star = address.split_once('*').map(|(before, _)| before.trim_end_matches([':', '/']));
    address.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme))
        || before_star.is_some_and(|start| ["http", "https"].iter().any(|scheme| scheme.starts_with(start)))
}

impl fmt::Display for RequestPattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.method {
            Some(method) => write!(formatter, "{method} {}", self.typed_address),
            None => formatter.write_str(&self.typed_address),
        }
    }
}
