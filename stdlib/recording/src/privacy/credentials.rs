//! Finding the values in a recording that would let someone sign in.

use std::collections::BTreeMap;

use truetap_driver::Belongings;

use super::placeholders::{Known, name_of};
use crate::Entry;
use crate::matching::{Fields, words_of};

const SHORTEST_TOKEN: usize = 8;
const SESSION_WORDS: [&str; 10] =
    ["sess", "sid", "auth", "token", "jwt", "csrf", "xsrf", "login", "remember", "secret"];
const HEADER_WORDS: [&str; 6] = ["authorization", "token", "apikey", "api-key", "secret", "session"];
const FIELD_WORDS: [&str; 6] = ["password", "passwd", "pwd", "passcode", "passphrase", "secret"];
const FLAGS: [&str; 9] = ["0", "1", "true", "false", "yes", "no", "null", "undefined", "deleted"];

#[derive(Debug)]
pub(super) struct Credential {
    pub name: String,
    pub value: String,
    /// The script gave it, so that a replay knows it too.
    pub is_given: bool,
}

impl Credential {
    /// Whether it can be replaced wherever it stands: "admin" and "1234" mean other things too.
    pub fn is_distinctive(&self) -> bool {
        let (length, letters) =
            (self.value.chars().count(), self.value.chars().filter(|it| it.is_alphabetic()).count());
        length >= 12 || (length >= 6 && (1..length).contains(&letters))
    }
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
        [head, _, signature] if head.starts_with("eyJ") && signature.len() >= 16 => signature,
        _ => token,
    }
}

pub(super) fn cookies_in(header_value: &str) -> impl Iterator<Item = (&str, &str)> {
    header_value.split(';').filter_map(|pair| pair.split_once('=')).map(|(name, it)| (name.trim(), it.trim()))
}

impl Credentials<'_> {
    pub fn find<'a>(entries: &[Entry], belongings: &Belongings, known: &'a Known) -> Credentials<'a> {
        let given = known.named().map(|(name, value)| Credential { name, value: value.to_owned(), is_given: true });
        let mut found = Credentials { known, all: given.collect(), names: BTreeMap::new() };
        for cookie in &belongings.cookies {
            found.add_cookie(&cookie.name, &cookie.value, cookie.http_only);
        }
        for entry in entries {
            found.add_from(entry);
        }
        found
    }

    pub fn of(&self, value: &str) -> Option<&Credential> {
        self.all.iter().find(|credential| credential.value == value)
    }

    fn add_from(&mut self, entry: &Entry) {
        for (header, value) in entry.request.headers.iter().chain(entry.reply().iter().flat_map(|reply| &reply.headers))
        {
            match header.to_ascii_lowercase().as_str() {
                "cookie" => cookies_in(value).for_each(|(name, value)| self.add_cookie(name, value, false)),
                "set-cookie" => {
                    let is_hidden = value.to_ascii_lowercase().contains("httponly");
                    cookies_in(value).take(1).for_each(|(name, value)| self.add_cookie(name, value, is_hidden));
                }
                name if carries_credentials(name) && token_in(value).len() >= SHORTEST_TOKEN / 2 => {
                    self.add(
                        name_of("authorization", name.strip_suffix("authorization").map_or(name, |_| "token")),
                        token_in(value),
                    );
                }
                _ => {}
            }
        }
        for field in Fields::of(&entry.request).all().filter(|field| field.is_text) {
            let words = words_of(field.key());
            let last = words.iter().rfind(|word| word.parse::<u8>().is_err());
            if last.is_some_and(|word| FIELD_WORDS.contains(&word.as_str())) {
                self.add(name_of("field", field.key()), &field.value);
            }
        }
        if let Some(reply) = entry.reply().filter(|reply| memchr::memmem::find(&reply.body, b"oken\"").is_some()) {
            self.add_issued(&reply.body);
        }
    }

    /// A token that the case never came to use is as good as one that it did.
    fn add_issued(&mut self, body: &[u8]) {
        for field in Fields::of_message(body).all().filter(|field| field.is_text) {
            if let [.., kind, token] = &words_of(field.key())[..]
                && token == "token"
                && matches!(kind.as_str(), "access" | "refresh" | "id" | "auth" | "session")
                && field.value.len() >= SHORTEST_TOKEN
            {
                self.add(name_of("authorization", field.key()), &field.value);
            }
        }
    }

    /// A setting that the app reads, such as a language or what the script typed, must stay as it is.
    fn add_cookie(&mut self, name: &str, value: &str, is_hidden: bool) {
        let (lowered, value) = (name.to_ascii_lowercase(), value.trim_matches('"'));
        let decoded = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
        let is_setting = decoded.starts_with(['{', '[']) || self.known.typed.iter().any(|typed| *typed == decoded);
        let is_token = value.len() >= SHORTEST_TOKEN * 2
            || (value.len() >= SHORTEST_TOKEN && value.contains(|it: char| it.is_ascii_digit()));
        let is_session = SESSION_WORDS.iter().any(|word| lowered.contains(word));
        if is_hidden || (is_session && !decoded.starts_with(['{', '['])) || (is_token && !is_setting) {
            self.add(name_of("cookie", name), value);
        }
    }

    fn add(&mut self, name: String, value: &str) {
        let value = secret_part(value);
        if value.is_empty() || FLAGS.contains(&value) || self.of(value).is_some() {
            return;
        }
        let count = *self.names.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let name = if count == 1 { name } else { format!("{name}_{count}") };
        self.all.push(Credential { name, value: value.to_owned(), is_given: false });
    }
}
