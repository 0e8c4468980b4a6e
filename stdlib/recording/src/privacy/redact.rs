//! Putting placeholders in the place of credentials, all through a recording.

use truetap_driver::{Belongings, Headers, Message};

use super::credentials::{Credential, Credentials, Reach, carries_credentials, cookies_in, secret_part, token_in};
use super::placeholders::{Known, name_of, placeholder, spelt};
use crate::replacer::{Place, Replacer};
use crate::{Entry, Outcome};

struct Redactor<'a> {
    credentials: Credentials<'a>,
    /// The distinctive values, in spellings that a replay can write again, and then in all others.
    everywhere: [Replacer; 2],
    /// The other values, where they are a whole field.
    in_fields: Replacer,
}

fn repeatable(credential: &Credential, place: Place) -> impl Iterator<Item = (String, String, Place)> {
    let decoded = percent_encoding::percent_decode_str(&credential.value).decode_utf8().ok();
    let decoded = decoded.filter(|_| !credential.is_given).map(|it| ("", it.into_owned()));
    // A token's placeholder goes to the app as it is, and so has one spelling.
    let named = move |spelling| placeholder(&credential.name, if credential.is_given { spelling } else { "" });
    spelt(&credential.value).into_iter().chain(decoded).map(move |(spelling, text)| (text, named(spelling), place))
}

pub(crate) fn redact(entries: &mut [Entry], steps: &mut [String], belongings: &mut Belongings, known: &Known) {
    let redactor = Redactor::new(Credentials::find(entries, belongings, known));
    let mut has_sent_one = false;
    for entry in entries {
        has_sent_one |= redactor.request(entry);
        redactor.reply(entry, has_sent_one);
    }
    steps.iter_mut().for_each(|step| redactor.text(step));
    for cookie in &mut belongings.cookies {
        redactor.token(&mut cookie.value);
    }
    for value in belongings.local_storage.values_mut().chain(belongings.session_storage.values_mut()) {
        redactor.token(value);
        redactor.in_fields.apply_to_text(value);
    }
}

impl Redactor<'_> {
    fn new(credentials: Credentials) -> Redactor {
        let reaching = |reach| credentials.all.iter().filter(move |credential| credential.reach == reach);
        let others = reaching(Reach::Everywhere).chain(reaching(Reach::Fields)).flat_map(|credential| {
            let (put, plain) = (placeholder(&credential.name, "other"), credential.value.to_ascii_lowercase());
            let spellings = truetap_evidence::spellings(&credential.value).into_iter();
            // Short Base64 turns up by chance in pictures and fonts.
            let is_telling = move |text: &String| match credential.reach {
                Reach::Everywhere => text.len() >= credential.value.len().clamp(6, 12),
                _ => text.len() >= 8 && *text != plain,
            };
            spellings.filter(is_telling).map(move |text| (text, put.clone(), Place::Anywhere))
        });
        let everywhere = [
            Replacer::new(reaching(Reach::Everywhere).flat_map(|it| repeatable(it, Place::Anywhere)), false),
            Replacer::new(others, true),
        ];
        let in_fields = Replacer::new(reaching(Reach::Fields).flat_map(|it| repeatable(it, Place::WholeValue)), false);
        Redactor { credentials, everywhere, in_fields }
    }

    fn bytes(&self, bytes: &mut Vec<u8>) {
        self.everywhere.iter().for_each(|replacer| replacer.apply(bytes));
    }

    fn text(&self, text: &mut String) {
        self.everywhere.iter().for_each(|replacer| replacer.apply_to_text(text));
    }

    /// For a value that may be a credential as a whole, however short.
    fn token(&self, value: &mut String) {
        match self.credentials.of(value.trim_matches('"')) {
            Some(credential) => *value = placeholder(&credential.name, ""),
            None => self.text(value),
        }
    }

    /// Returns whether it held a value that is not distinctive.
    fn request(&self, entry: &mut Entry) -> bool {
        let request = &mut entry.request;
        self.headers(&mut request.headers);
        self.text(&mut request.url);
        self.bytes(&mut request.body);
        let length_before = request.url.len() + request.body.len();
        self.in_fields.apply_to_text(&mut request.url);
        self.in_fields.apply(&mut request.body);
        for said in entry.messages.iter_mut().flatten() {
            for replacer in self.everywhere.iter().chain([&self.in_fields]) {
                match &mut said.message {
                    Message::Text(text) | Message::Open(text) => replacer.apply_to_text(text),
                    Message::Binary(bytes) => replacer.apply(bytes),
                    Message::Close(_) => {}
                }
            }
        }
        length_before != request.url.len() + request.body.len()
    }

    fn reply(&self, entry: &mut Entry, may_echo: bool) {
        match &mut entry.outcome {
            Outcome::Replied(reply) => {
                self.headers(&mut reply.headers);
                self.bytes(&mut reply.body);
                if may_echo && matches!(reply.body.trim_ascii().first(), Some(b'{' | b'[' | b'<')) {
                    self.in_fields.apply(&mut reply.body);
                }
            }
            Outcome::Failed(error) => self.text(error),
            Outcome::Unanswered => {}
        }
    }

    fn headers(&self, headers: &mut Headers) {
        for (header, value) in headers {
            match header.to_ascii_lowercase().as_str() {
                // No replay reads this header, so even a setting goes.
                "cookie" => {
                    let cookies = cookies_in(value).map(|(name, value)| {
                        let own = self.credentials.of(secret_part(value.trim_matches('"'))).map(|it| it.name.clone());
                        format!("{name}={}", placeholder(&own.unwrap_or_else(|| name_of("cookie", name)), ""))
                    });
                    *value = cookies.collect::<Vec<_>>().join("; ");
                }
                "set-cookie" => {
                    let start = value.find('=').map_or(0, |sign| sign + 1);
                    let end = value[start..].find(';').map_or(value.len(), |length| start + length);
                    self.token_at(value, start..end);
                }
                name if carries_credentials(name) => {
                    let end = value.trim_end().len();
                    self.token_at(value, end.saturating_sub(token_in(value.trim_end()).len())..end);
                }
                "location" | "referer" => self.in_fields.apply_to_text(value),
                _ => {}
            }
            self.text(value);
        }
    }

    fn token_at(&self, text: &mut String, range: std::ops::Range<usize>) {
        let mut token = text[range.clone()].to_owned();
        self.token(&mut token);
        text.replace_range(range, &token);
    }
}
