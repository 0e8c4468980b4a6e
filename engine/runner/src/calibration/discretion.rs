//! Keeping secrets out of what is copied from a real reply, and out of what is said.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use truetap_evidence::Secrets;
use truetap_steps::Sounding;

use super::names::words;

const PLACEHOLDER: &str = "redacted";
/// A shorter value is a setting, and would turn up by chance.
const SHORTEST_CREDENTIAL: usize = 8;

static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let anywhere = "token|secret|password|passwd|passphrase|credential|cookie|csrf|xsrf|signature|authorization";
    let whole = "jwt|otp|pin|pwd|pass|auth|bearer|sid|cvv|cvc|session ?(id|key)|(api|access|private|signing) ?key";
    Regex::new(&format!(r"{anywhere}|\b({whole})s?\b|^session$")).expect("it is a valid expression")
});
/// A JWT, a key as vendors spell theirs, or a URL that carries credentials.
static SECRET_TEXT: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = r"eyJ[\w-]{8,}\.[\w-]+\.|\bBearer \S{8}|PRIVATE KEY-|\b(sk_live|sk_test|gh[pos])_\w{8}|\bAKIA\w{16}";
    let urls = r"://[^/\s:]+:[^/\s]+@|(?i)[?&#][\w-]*(token|secret|password|signature|sig|key)=[^&*]";
    Regex::new(&format!("{tokens}|{urls}")).expect("it is a valid expression")
});

fn names_a_secret(name: &str) -> bool {
    SECRET_NAME.is_match(&words(name).join(" "))
}

#[derive(Default)]
pub(super) struct Discretion {
    /// Each round's.
    known: Vec<Secrets>,
}

impl Discretion {
    /// Takes a run's secrets, and adds to them the credentials that its requests carried.
    pub fn learn<'a>(&mut self, secrets: &Secrets, soundings: impl Iterator<Item = &'a Sounding>) {
        for Sounding { request, reply, .. } in soundings {
            for (name, value) in request.headers.iter().chain(reply.iter().flat_map(|reply| &reply.headers)) {
                let last_word = value.rsplit(' ').next().unwrap_or_default();
                match name.to_ascii_lowercase().as_str() {
                    "cookie" => secrets.add_tokens_in(value),
                    "set-cookie" => secrets.add_tokens_in(value.split(';').next().unwrap_or_default()),
                    _ if names_a_secret(name) && last_word.len() >= SHORTEST_CREDENTIAL => secrets.add(last_word),
                    _ => {}
                }
            }
        }
        self.known.push(secrets.clone());
    }

    pub fn knows_a_secret_in(&self, text: &str) -> bool {
        self.known.iter().any(|secrets| secrets.are_in(text))
    }

    pub fn suspects(&self, text: &str) -> bool {
        self.knows_a_secret_in(text) || SECRET_TEXT.is_match(text)
    }

    pub fn mask(&self, text: &str) -> String {
        self.known.iter().fold(text.to_owned(), |text, secrets| secrets.mask(&text))
    }

    /// A real value that stood under these names, with a placeholder of the same type for each secret in it.
    pub fn redacted(&self, names: &[&str], value: &Value) -> Value {
        let is_named = || names.iter().any(|name| names_a_secret(name));
        match value {
            Value::String(text) if is_named() || self.suspects(text) => PLACEHOLDER.into(),
            Value::Number(number) if is_named() || self.knows_a_secret_in(&number.to_string()) => 0.into(),
            Value::Array(items) => items.iter().map(|item| self.redacted(names, item)).collect(),
            Value::Object(map) => {
                let plain = map.iter().filter(|(key, _)| !self.suspects(key));
                plain.map(|(key, item)| (key.clone(), self.redacted(&[names, &[key]].concat(), item))).collect()
            }
            _ => value.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_secret_is_told_by_its_value_its_name_or_its_looks() {
        let (secrets, mut discretion) = (Secrets::default(), Discretion::default());
        secrets.add("quokka");
        discretion.learn(&secrets, [].into_iter());
        let real = json!({
            "note": "a quokka", "quokka": 1, "apiKey": "k", "pin": 1234, "tokens": [{ "value": "t" }],
            "link": "https://a.example/f?X-Amz-Signature=abc", "id": "eyJhbGciOiJIUzI1.e30.c2ln",
            "author": "Ann", "shipping": 5, "has_password": true
        });
        let expected = json!({
            "note": "redacted", "apiKey": "redacted", "pin": 0, "tokens": [{ "value": "redacted" }],
            "link": "redacted", "id": "redacted", "author": "Ann", "shipping": 5, "has_password": true
        });
        assert_eq!(discretion.redacted(&[], &real), expected);
    }
}
