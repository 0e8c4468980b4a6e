//! Finding the values in a recording that would let someone sign in.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::bytes::Regex;
use truetap_driver::{Belongings, Request};

use super::placeholders::{Known, name_of};
use crate::Entry;
use crate::matching::{Fields, words_of};

const SHORTEST_TOKEN: usize = 8;
/// Something so long is taken for a token even if it has no digit.
const LONG_TOKEN: usize = 16;
/// A cookie's name holds one of these, or has a word that is one of the next.
const SESSION_PARTS: [&str; 8] = ["sess", "token", "jwt", "csrf", "xsrf", "login", "remember", "secret"];
const SESSION_WORDS: [&str; 4] = ["sid", "auth", "oauth", "authorization"];
const HEADER_WORDS: [&str; 6] = ["authorization", "token", "apikey", "api-key", "secret", "session"];
const PASSWORD_WORDS: [&str; 7] = ["password", "passwd", "pwd", "pw", "passcode", "passphrase", "secret"];
/// A field's name ends with one of these, whatever joins its words.
const TOKEN_ENDINGS: [&str; 9] =
    ["token", "jwt", "refresh", "apikey", "authorization", "sessionid", "sessionkey", "secret", "bearer"];
const FLAGS: [&str; 9] = ["0", "1", "true", "false", "yes", "no", "null", "undefined", "deleted"];

static WEB_TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]{16,}").expect("a sound pattern"));

/// Where a value is replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Everywhere,
    /// Where it is a whole value: "admin" and "1234" mean other things too.
    Fields,
    /// Only as a cookie or a header.
    Headers,
}

#[derive(Debug)]
pub(super) struct Credential {
    pub name: String,
    pub value: String,
    /// The script gave it, so that a replay knows it too.
    pub is_given: bool,
    pub reach: Reach,
}

fn reach_of(value: &str) -> Reach {
    let (length, letters) = (value.chars().count(), value.chars().filter(|it| it.is_alphabetic()).count());
    let has_inner_capital = value.chars().skip(1).any(char::is_uppercase) && value.contains(char::is_lowercase);
    let is_distinctive = length >= 12 || (length >= 6 && ((1..length).contains(&letters) || has_inner_capital));
    if is_distinctive { Reach::Everywhere } else { Reach::Fields }
}

pub(super) struct Credentials<'a> {
    known: &'a Known,
    pub all: Vec<Credential>,
    /// How many values each name has had.
    names: BTreeMap<String, usize>,
}

pub(super) fn carries_credentials(header: &str) -> bool {
    let header = header.to_ascii_lowercase();
    !header.starts_with("access-control") && HEADER_WORDS.iter().any(|word| header.contains(word))
}

/// The token without a scheme such as `Bearer`.
pub(super) fn token_in(header_value: &str) -> &str {
    header_value.split_once(' ').map_or(header_value, |(_, token)| token.trim())
}

/// An app may read a JSON web token, which is of no use without its signature.
pub(super) fn secret_part(token: &str) -> &str {
    match token.split('.').collect::<Vec<_>>()[..] {
        [head, _, signature] if head.starts_with("eyJ") && signature.len() >= LONG_TOKEN => signature,
        _ => token,
    }
}

pub(super) fn cookies_in(header_value: &str) -> impl Iterator<Item = (&str, &str)> {
    header_value.split(';').filter_map(|pair| pair.split_once('=')).map(|(name, it)| (name.trim(), it.trim()))
}

fn looks_like_token(value: &str) -> bool {
    let has_digit = value.contains(|it: char| it.is_ascii_digit());
    // A time zone, a path or an address.
    let names_a_place =
        value.starts_with(['/', '{', '[']) || value.contains("://") || (value.contains('/') && !has_digit);
    !names_a_place && !value.contains(' ') && value.len() >= if has_digit { SHORTEST_TOKEN } else { LONG_TOKEN }
}

impl Credentials<'_> {
    pub fn find<'a>(entries: &[Entry], belongings: &Belongings, known: &'a Known) -> Credentials<'a> {
        let given =
            |(name, value): (_, &str)| Credential { name, value: value.into(), is_given: true, reach: reach_of(value) };
        let mut found = Credentials { known, all: known.named().map(given).collect(), names: BTreeMap::new() };
        belongings.cookies.iter().for_each(|cookie| found.add_cookie(&cookie.name, &cookie.value, cookie.http_only));
        entries.iter().for_each(|entry| found.add_from_headers(entry));
        // A token that the case never came to use is as good as one that it did.
        entries.iter().for_each(|entry| found.add_from_contents(entry));
        for (key, value) in belongings.local_storage.iter().chain(&belongings.session_storage) {
            found.add_named(key, value.trim_matches('"'));
            found.add_from_text(value.as_bytes());
        }
        found
    }

    pub fn of(&self, value: &str) -> Option<&Credential> {
        self.all.iter().find(|credential| credential.value == value)
    }

    fn add_from_headers(&mut self, entry: &Entry) {
        for (header, value) in entry.request.headers.iter().chain(entry.reply().iter().flat_map(|it| &it.headers)) {
            match header.to_ascii_lowercase().as_str() {
                "cookie" => cookies_in(value).for_each(|(name, value)| self.add_cookie(name, value, false)),
                "set-cookie" => {
                    let is_hidden = value.to_ascii_lowercase().contains("httponly");
                    cookies_in(value).take(1).for_each(|(name, value)| self.add_cookie(name, value, is_hidden));
                }
                "location" => {
                    let url = format!("http://host/?{}", value.split(['?', '#']).skip(1).collect::<Vec<_>>().join("&"));
                    self.add_from_fields(&Fields::of(&Request { url, ..Request::default() }));
                }
                name if carries_credentials(name) && token_in(value).len() >= SHORTEST_TOKEN / 2 => {
                    let detail = if name.ends_with("authorization") { "token" } else { name };
                    self.add(name_of("authorization", detail), token_in(value), None);
                }
                _ => {}
            }
        }
    }

    fn add_from_contents(&mut self, entry: &Entry) {
        let sent = Fields::of(&entry.request);
        for field in sent.all().filter(|field| field.is_text) {
            let words = words_of(field.key());
            let last = words.iter().rfind(|word| word.parse::<u8>().is_err());
            if last.is_some_and(|word| PASSWORD_WORDS.contains(&word.as_str())) {
                self.add(name_of("field", field.key()), &field.value, None);
            }
        }
        self.add_from_fields(&sent);
        let messages = entry.messages.iter().flatten().map(|said| said.message.bytes());
        entry.reply().map(|reply| &reply.body[..]).into_iter().chain(messages).for_each(|it| self.add_from_text(it));
    }

    fn add_from_text(&mut self, text: &[u8]) {
        self.add_from_fields(&Fields::of_message(text));
        for token in WEB_TOKEN.find_iter(text) {
            self.add(name_of("authorization", "jwt"), &String::from_utf8_lossy(token.as_bytes()), None);
        }
    }

    fn add_from_fields(&mut self, fields: &Fields) {
        fields.all().filter(|field| field.is_text).for_each(|field| self.add_named(field.key(), &field.value));
    }

    fn add_named(&mut self, name: &str, value: &str) {
        let value = value.strip_prefix("Bearer ").unwrap_or(value);
        let names_a_token = || TOKEN_ENDINGS.iter().any(|ending| words_of(name).concat().ends_with(ending));
        if looks_like_token(value) && names_a_token() && !self.is_business(value) {
            self.add(name_of("authorization", name), value, None);
        }
    }

    /// The script has typed it, or the page has shown it.
    fn is_business(&self, value: &str) -> bool {
        self.known.typed.iter().any(|typed| typed.trim().eq_ignore_ascii_case(value))
            || self.known.shown.iter().any(|line| line.contains(value))
    }

    /// A setting that the app reads, such as a language, must stay as it is.
    fn add_cookie(&mut self, name: &str, value: &str, is_hidden: bool) {
        let (lowered, value) = (name.to_ascii_lowercase(), value.trim_matches('"'));
        if self.of(secret_part(value)).is_some() {
            return;
        }
        let decoded = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
        let is_json = decoded.starts_with(['{', '[']);
        let is_session = SESSION_PARTS.iter().any(|part| lowered.contains(part))
            || words_of(name).iter().any(|word| SESSION_WORDS.contains(&word.as_str()));
        let is_secret =
            (is_session && !is_json) || ((is_hidden || looks_like_token(&decoded)) && !self.is_business(&decoded));
        if is_secret || is_hidden {
            let is_everywhere = is_secret && reach_of(value) == Reach::Everywhere;
            self.add(name_of("cookie", name), value, Some(Reach::Headers).filter(|_| !is_everywhere));
        }
        self.add_from_text(decoded.as_bytes());
    }

    fn add(&mut self, name: String, value: &str, reach: Option<Reach>) {
        let value = secret_part(value);
        if value.is_empty() || FLAGS.contains(&value) || self.of(value).is_some() {
            return;
        }
        let count = *self.names.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let name = if count == 1 { name } else { format!("{name}_{count}") };
        let reach = reach.unwrap_or_else(|| reach_of(value));
        self.all.push(Credential { name, value: value.to_owned(), is_given: false, reach });
    }
}
