//! A recorded reply or start state, in today's terms.

use cookie::Cookie;
use cookie::time::Duration;
use truetap_driver::{Belongings, Reply, Request, header};
use url::Url;

use crate::replacer::{Place, Replacer};
use crate::{Answer, Known, Player, Start};

/// They speak of the recorded connection, or would let a cache hide the next request.
const STALE_HEADERS: &[&str] = &[
    "connection",
    "keep-alive",
    "alt-svc",
    "strict-transport-security",
    "cache-control",
    "expires",
    "content-md5",
    "content-digest",
    "repr-digest",
    "access-control-allow-origin",
];

impl Player {
    /// `None` if the recorded request had no reply.
    pub fn reply(&self, answer: &Answer, request: &Request, known: &Known) -> Option<Reply> {
        let entry = self.entry(answer);
        let mut reply = entry.reply()?.clone();
        let echoes = Replacer::new(answer.echoes.iter().cloned().map(|(old, new)| (old, new, Place::Anywhere)), false);
        reply.headers.retain(|(name, _)| !STALE_HEADERS.iter().any(|stale| name.eq_ignore_ascii_case(stale)));
        for (name, value) in &mut reply.headers {
            echoes.apply_to_text(value);
            *value = self.text_for_today(value, known);
            if name.eq_ignore_ascii_case("set-cookie") {
                *value = self.cookie_for_today(value, entry.started_ms).unwrap_or_else(|| value.clone());
            }
        }
        reply.headers.retain(|(_, value)| http::HeaderValue::try_from(value).is_ok());
        echoes.apply(&mut reply.body);
        self.translate(&mut reply.body, known);
        let is_own_make = self.recording.making.is_some();
        if is_own_make && header(&reply.headers, "content-type").is_some_and(|kind| kind.starts_with("text/html")) {
            // Scripts and styles get today's origin and placeholders, and with them other digests.
            Replacer::new([(" integrity=".to_owned(), " data-integrity=".to_owned(), Place::Anywhere)], false)
                .apply(&mut reply.body);
        }
        let mut reply = truetap_sandbox::finish_reply(reply, request);
        // What the page was not allowed to read stays so.
        if is_own_make && header(&entry.reply()?.headers, "access-control-allow-origin").is_none() {
            reply.headers.retain(|(name, _)| !name.starts_with("access-control-"));
        }
        Some(reply)
    }

    /// Takes them as given to the app.
    pub fn belongings(&mut self, start: &Start, known: &Known) -> Belongings {
        let mut belongings = start.belongings.clone();
        let values = belongings.cookies.iter_mut().map(|cookie| &mut cookie.value);
        for value in values.chain(belongings.local_storage.values_mut()).chain(belongings.session_storage.values_mut())
        {
            self.served.add(value.as_bytes(), 0);
            *value = self.text_for_today(value, known);
        }
        belongings.origin = self.text_for_today(&belongings.origin, known);
        for cookie in &mut belongings.cookies {
            if let Some(today) = self.site_in_place_of(&cookie.domain) {
                cookie.domain = today.host_str().unwrap_or_default().to_owned();
                cookie.secure &= today.scheme() == "https";
                cookie.same_site.take_if(|rule| !cookie.secure && rule.eq_ignore_ascii_case("none"));
            }
        }
        belongings
    }

    pub(crate) fn translate(&self, bytes: &mut Vec<u8>, known: &Known) {
        self.swaps.to_today.apply(bytes);
        known.fill(bytes);
    }

    pub(crate) fn text_for_today(&self, text: &str, known: &Known) -> String {
        let mut bytes = text.as_bytes().to_vec();
        self.translate(&mut bytes, known);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The recorded base URL and today's, if they have different origins.
    fn moved_site(&self) -> Option<(Url, Url)> {
        let (recorded, today) = (self.recording.making.as_ref()?.origin.as_ref()?, self.staging.origin.as_ref()?);
        Url::parse(recorded).ok().zip(Url::parse(today).ok()).filter(|_| recorded != today)
    }

    /// Today's base URL, if a cookie for this domain was one for the recorded base URL.
    fn site_in_place_of(&self, domain: &str) -> Option<Url> {
        let (recorded, today) = self.moved_site()?;
        format!(".{}", recorded.host_str()?).ends_with(&format!(".{}", domain.trim_start_matches('.'))).then_some(today)
    }

    /// It lasts as long as it did, on today's host.
    fn cookie_for_today(&self, header: &str, recorded_ms: i64) -> Option<String> {
        let mut cookie = Cookie::parse(header).ok()?;
        if let (None, Some(expiry)) = (cookie.max_age(), cookie.expires_datetime()) {
            cookie.set_max_age(Duration::seconds((expiry.unix_timestamp() - recorded_ms / 1000).max(0)));
        }
        cookie.unset_expires();
        if cookie.domain().is_some_and(|domain| self.site_in_place_of(domain).is_some()) {
            cookie.unset_domain();
        }
        if self.moved_site().is_some_and(|(recorded, today)| (recorded.scheme(), today.scheme()) == ("https", "http")) {
            cookie.set_secure(false);
            cookie.set_same_site(cookie.same_site().filter(|rule| !rule.is_none()));
        }
        Some(cookie.to_string())
    }
}
