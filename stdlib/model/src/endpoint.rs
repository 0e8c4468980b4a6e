//! Where a model is, and how patient to be with it.

use std::fmt;
use std::time::Duration;

use url::{Host, Url};

use crate::Family;

#[derive(Clone)]
pub struct Endpoint {
    /// Ends in `/v1` or the like, with or without `/chat/completions`. Its query is kept.
    pub url: Url,
    pub name: String,
    pub key: Option<String>,
    pub family: Family,
    /// For one attempt, to the end of the reply.
    pub timeout: Duration,
    pub retries: u32,
    pub most_reply_tokens: u32,
}

impl Endpoint {
    pub fn new(url: Url, name: impl Into<String>) -> Self {
        let name = name.into();
        let family = Family::guess(&name);
        Self { url, name, key: None, family, timeout: Duration::from_secs(120), retries: 2, most_reply_tokens: 2048 }
    }

    /// A key read from a file ends in a line break, and an unset variable is often empty.
    pub(crate) fn bare_key(&self) -> Option<&str> {
        self.key.as_deref().map(str::trim).filter(|key| !key.is_empty())
    }

    pub(crate) fn url_of(&self, route: &str) -> Url {
        let path = self.url.path().trim_end_matches('/');
        let base = path.strip_suffix("/chat/completions").or(path.strip_suffix("/responses")).unwrap_or(path);
        let mut url = self.url.clone();
        url.set_path(&format!("{base}/{route}"));
        url
    }

    pub(crate) fn is_loopback(&self) -> bool {
        match self.url.host() {
            Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
            None => false,
        }
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Endpoint")
            // The rest of a URL may hold a key too.
            .field("url", &format!("{}{}", self.url.origin().ascii_serialization(), self.url.path()))
            .field("name", &self.name)
            .field("key", &self.key.as_ref().map(|_| "***"))
            .field("family", &self.family)
            .field("timeout", &self.timeout)
            .field("retries", &self.retries)
            .field("most_reply_tokens", &self.most_reply_tokens)
            .finish()
    }
}
