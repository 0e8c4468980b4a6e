//! What a field's name and the look of its value say of it.

use super::fields::{Field, PATH};

/// Whatever their value, and however their words are joined.
const NOISE_NAMES: [&str; 19] = [
    "nonce",
    "cachebust",
    "cachebuster",
    "cachebusting",
    "nocache",
    "idempotencykey",
    "correlationid",
    "traceid",
    "spanid",
    "traceparent",
    "csrf",
    "csrftoken",
    "xsrftoken",
    "csrfmiddlewaretoken",
    "authenticitytoken",
    "requestverificationtoken",
    "xamzsignature",
    "xamzdate",
    "oauthsignature",
];
/// These also name things that matter, so the value must look the part.
const BUSTER_NAMES: [&str; 12] = ["", "t", "ts", "cb", "dc", "r", "rnd", "rand", "random", "bust", "buster", "cache"];
const STAMP_NAMES: [&str; 7] =
    ["timestamp", "oauthtimestamp", "clienttime", "clientts", "requesttime", "sentat", "now"];
const SIGNATURE_NAMES: [&str; 4] = ["sig", "sign", "signature", "hmac"];
const CALLBACK_NAMES: [&str; 3] = ["callback", "jsonp", "cb"];
const TIME_WORDS: [&str; 14] = [
    "time",
    "timestamp",
    "ts",
    "date",
    "at",
    "since",
    "until",
    "from",
    "to",
    "start",
    "end",
    "before",
    "after",
    "expires",
];
const ID_WORDS: [&str; 10] = ["id", "ids", "uuid", "guid", "no", "number", "ref", "key", "order", "code"];
const TOKEN_WORDS: [&str; 6] = ["token", "state", "session", "challenge", "verifier", "salt"];

/// The years 2001 to 2096, in seconds since 1970.
const LIKELY_SECONDS: std::ops::Range<f64> = 1e9..4e9;

/// The years 2023 to 2035. Words of eight letters are numbers in base 36 too, so this is kept narrow.
const BASE_36_MS: std::ops::Range<i64> = 1_672_000_000_000..2_080_000_000_000;

/// In lower case, from camel case or any other.
pub(crate) fn words_of(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        let begins_word = !last.is_alphanumeric() || (letter.is_uppercase() && !last.is_uppercase());
        if letter.is_alphanumeric() {
            words.extend((begins_word || letter.is_numeric() != last.is_numeric()).then(String::new));
            words.last_mut().into_iter().for_each(|word| word.extend(letter.to_lowercase()));
        }
        last = letter;
    }
    words
}

pub(super) fn is_noise(field: &Field) -> bool {
    if field.name.starts_with(PATH) {
        return false;
    }
    let (name, value) = (words_of(field.key()).concat(), field.value.as_str());
    let name = name.as_str();
    let is_fraction = value.len() > 10 && value.strip_prefix("0.").is_some_and(is_digits);
    let is_bare = !field.is_in_body() || !name.is_empty();
    NOISE_NAMES.contains(&name)
        || name.ends_with("nonce")
        || (field.name == "?_" && !value.is_empty())
        || (is_bare
            && BUSTER_NAMES.contains(&name)
            && (is_fraction || instant_ms(value).is_some_and(|_| is_digits(value))))
        || (BUSTER_NAMES[3..].contains(&name)
            && !field.is_in_body()
            && ((is_token(value) && !value.contains(['-', '_'])) || (value.len() > 4 && is_digits(value))))
        || (name == "requestid" && (is_uuid(value) || is_random(value)))
        || (SIGNATURE_NAMES.contains(&name) && (16..200).contains(&value.len()) && !value.contains(' '))
        || (CALLBACK_NAMES.contains(&name) && is_generated_name(value))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_generated_name(text: &str) -> bool {
    is_token(text) && text.bytes().filter(u8::is_ascii_digit).count() >= 4
}

/// Seconds or milliseconds since 1970, also in base 36, or an ISO time. One with no zone is taken as UTC.
pub(super) fn instant_ms(value: &str) -> Option<i64> {
    if value.len() == 8 && value.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        return i64::from_str_radix(value, 36).ok().filter(|ms| BASE_36_MS.contains(ms));
    }
    if !value.starts_with(|it: char| it.is_ascii_digit()) || !(10..40).contains(&value.len()) {
        return None;
    }
    if let Ok(number) = value.parse::<f64>() {
        let seconds = [number, number / 1e3].into_iter().find(|seconds| LIKELY_SECONDS.contains(seconds));
        return seconds.map(|seconds| (seconds * 1e3).round() as i64);
    }
    let in_utc = || jiff::tz::Offset::UTC.to_timestamp(value.parse::<jiff::civil::DateTime>()?);
    let time = value.parse::<jiff::Timestamp>().or_else(|_| in_utc()).ok();
    time.filter(|_| value.contains(':')).map(|time| time.as_millisecond())
}

pub(super) fn is_uuid(value: &str) -> bool {
    let fits = |(place, byte): (usize, u8)| {
        if [8, 13, 18, 23].contains(&place) { byte == b'-' } else { byte.is_ascii_hexdigit() }
    };
    value.len() == 36 && value.bytes().enumerate().all(fits)
}

/// Whether it looks drawn at random, as `TEE100-XL` does not.
pub(super) fn is_random(value: &str) -> bool {
    let kinds: Vec<_> = value
        .bytes()
        .filter(u8::is_ascii_alphanumeric)
        .map(|it| (it.is_ascii_digit(), it.is_ascii_uppercase()))
        .collect();
    let changes = kinds.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let is_coded = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_+/=".contains(&byte));
    let is_one_run = kinds.len() == value.len() && value.contains(|it: char| it.is_ascii_lowercase());
    is_coded && (8..=200).contains(&value.len()) && changes >= if is_one_run { 1 } else { 4 }
}

/// Whether it is a code, as a word or a number is not.
pub(super) fn is_token(value: &str) -> bool {
    let has = |kind: fn(&u8) -> bool| value.as_bytes().iter().any(kind);
    let is_mixed = has(u8::is_ascii_digit) || (has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase));
    (6..=128).contains(&value.len())
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        && has(u8::is_ascii_alphabetic)
        && is_mixed
}

impl Field {
    fn ends_with_one_of(&self, words: &[&str]) -> bool {
        words_of(self.key()).last().is_some_and(|word| words.contains(&word.as_str()))
    }

    pub(super) fn names_a_time(&self) -> bool {
        self.ends_with_one_of(&TIME_WORDS)
    }

    pub(super) fn names_an_id(&self) -> bool {
        self.name.starts_with(PATH) || self.ends_with_one_of(&ID_WORDS)
    }

    /// It says when it was sent, by whatever clock.
    pub(super) fn is_stamp(&self) -> bool {
        STAMP_NAMES.contains(&words_of(self.key()).concat().as_str())
    }

    pub(super) fn may_be_made_up(&self) -> bool {
        (self.name.starts_with(PATH) && self.value.len() >= 16)
            || self.ends_with_one_of(&ID_WORDS[..4])
            || self.ends_with_one_of(&["key"])
            || self.ends_with_one_of(&TOKEN_WORDS)
    }
}
