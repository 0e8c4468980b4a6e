//! What a program left on the screen in place of words.

use std::sync::LazyLock;

use regex::Regex;
use truetap_driver::{Form, Part, Role, Traits};
use truetap_types::FindingKind;

use super::Suspect;
use crate::drawing::{Drawing, quoted};

/// The second and later bytes of UTF-8, as Windows-1252 shows them.
const TRAILING: &str = r"[\u{80}-\u{9f}\u{a1}-\u{bf}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]";

struct Sign {
    pattern: Regex,
    meaning: &'static str,
    /// A page about programming says this on purpose.
    is_jargon: bool,
}

static SIGNS: LazyLock<Vec<Sign>> = LazyLock::new(|| {
    let garbled = format!(r"[ÂÃÅÐÑ]{TRAILING}|[à-ï]{TRAILING}{{2}}|â€|\u{{fffd}}|锟斤拷|[縺繧繝].{{0,3}}[縺繧繝]");
    let signs = [
        (garbled.as_str(), "text in the wrong encoding", false),
        (r"\[object [A-Z]\w+\]|\bInvalid [Dd]ate$|[$€£¥] ?(?:NaN|undefined|null)\b", "a missing value", false),
        (r"(?-u:\b)(?:undefined|NaN|null)+(?:px|kg|km|ms)?(?-u:\b)", "a missing value", true),
        (r"\{\{[^{}]{1,60}\}\}|[$#%]\{[\w. ]{1,40}\}|\{%[^%]{1,60}%\}|<%=?[^%]{1,60}%>", "an unfilled slot", true),
        (r"%\(\w+\)[sd]|(?:^| )%(?:\d\$)?[sd@](?:$|[ .,!])|(?:^| )\{(?:\d|[a-z]\w+)\}", "an unfilled slot", true),
        (r"&(?:amp|nbsp|quot|lt|gt|apos|#\d{2,5}|#x[0-9a-fA-F]{2,4});|</[a-z]\w*>|<br ?/?>", "markup", true),
        (r"\\u[0-9a-fA-F]{4}", "an escape", true),
        (
            r"(?i:translation missing|missing translation)|^[a-z]+(?:\.[a-zA-Z_]+)+\.[a-z][a-zA-Z_]{4,}$",
            "a translation's key",
            true,
        ),
        (r"\d\.\d{0,4}(?:0{9,}|9{9,})\d\b", "an unrounded number", true),
    ];
    let sign =
        |(pattern, meaning, is_jargon)| Sign { pattern: Regex::new(pattern).expect("it is fixed"), meaning, is_jargon };
    signs.into_iter().map(sign).collect()
});

/// `undefined` and `null` are words too.
static AS_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let before = r#"(?i:\b(?:an|a|the|or|not|non|left|remains?|be|as|largely|still|von|gleich|bei|auf)[ -]|["'“‘/])"#;
    let after = r"(?:(?i: (?:and void|behaviou?r|terms?|values?|or|hypothesis|results?|et non|komma)\b)|[-/]\w|\.\w)";
    let in_prose = r"(?:is|are) undefined \w|(?:\S+ ){12}(?:is|are) (?:undefined|null)";
    Regex::new(&format!("{before}(?:undefined|null)|(?:undefined|null){after}|{in_prose}")).expect("it is fixed")
});

/// A function's name, which older manuals don't set as code.
static CALL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[a-z]\((?:\.\.\.)?\)").expect("it is fixed"));

fn sign_in(text: &str, is_technical: bool) -> Option<(String, &'static str)> {
    let text = AS_WORDS.replace_all(text, " ");
    let mut signs = SIGNS.iter().filter(|sign| !(sign.is_jargon && is_technical));
    signs.find_map(|sign| Some((sign.pattern.find(&text)?.as_str().trim().to_owned(), sign.meaning)))
}

/// The words around something in a text.
fn around<'a>(text: &'a str, found: &str) -> &'a str {
    let before = &text[..text.find(found).unwrap_or(0)];
    let start = before.char_indices().rev().nth(20).and_then(|(at, _)| Some(at + before[at..].find(' ')?));
    &text[start.unwrap_or(0)..]
}

pub(super) fn suspects(drawing: &Drawing) -> Vec<Suspect> {
    let is_code = |part: &Part| part.form == Form::Text && part.is(Traits::CODE);
    // An order number may be set as code, but only a page about programming has several lines or pieces of it.
    let code = drawing.parts.iter().filter(|part| is_code(part));
    let calls = drawing.passages.iter().filter(|passage| CALL.is_match(&passage.text));
    let is_technical = code.map(|part| part.lines.len()).sum::<usize>() + calls.count() >= 4;
    let suspect = |index: usize| {
        let part = &drawing.parts[index];
        let is_field = matches!(part.role, Role::TextBox | Role::ComboBox | Role::Button);
        if part.is(Traits::CODE | Traits::IN_CONTROL) || part.text.is_empty() || !(part.form == Form::Text || is_field)
        {
            return None;
        }
        let passage = drawing.passage_of(index).filter(|it| !it.runs.iter().any(|&run| is_code(&drawing.parts[run])));
        let text = passage.map_or(part.text.trim(), |passage| &passage.text);
        sign_in(part.text.trim(), is_technical)?;
        let (found, meaning) = sign_in(text, is_technical)?;
        let rect = drawing.within_reach(index).filter(|rect| !drawing.is_hidden(index, *rect))?;
        let context = if text == found { String::new() } else { format!(" in {}", quoted(around(text, &found))) };
        let message = format!("{}{context} is {meaning}, not words for people", quoted(&found));
        let cause = if meaning.contains("encoding") { meaning } else { &found };
        Some(Suspect::new(drawing, FindingKind::RawText, &[index], rect, message).caused_by(cause))
    };
    (0..drawing.parts.len()).filter_map(suspect).collect()
}

#[cfg(test)]
mod tests {
    use super::sign_in;

    #[test]
    fn what_programs_leave_behind_is_told_from_words() {
        let raw = [
            "Hello, undefined!",
            "Your total is undefined.",
            "Page 1 of NaN",
            "$NaN",
            "合计NaN元",
            "Sold by null",
            "undefinedundefined",
            "[object Object]",
            "Due Invalid Date",
            "Dear {{ name }},",
            "Hi ${user.name}",
            "%s items left",
            "Hello {name}",
            "Tea &amp; cake",
            "Fast<br>delivery",
            "checkout.button.submit",
            "$0.30000000000000004",
            "crÃ¨me",
            "Itâ€™s",
            "ä¸\u{ad}æ–‡",
            "caf\u{fffd}",
            "縺薙ｓ縺ｫ縺｡縺ｯ",
            r"Caf\u00e9",
        ];
        let words = [
            "The contract is null and void",
            "an undefined term",
            "You do not know which row is used, and so in many cases the value is undefined.",
            "NaNoWriMo",
            "Nan's kitchen",
            "Annulled",
            "50% discount",
            "100%s",
            "shop.example.com",
            "„groß“",
            "« café\u{a0}»",
            "SÃO PAULO",
            "Tea & cake",
            "1 < 2",
            "1.000000000",
            "Enter a valid date",
            "/dev/null",
        ];
        raw.into_iter().for_each(|text| assert!(sign_in(text, false).is_some(), "{text}"));
        words.into_iter().for_each(|text| assert_eq!(sign_in(text, false), None, "{text}"));
    }

    #[test]
    fn a_page_about_programming_may_use_its_words() {
        assert_eq!(sign_in("It returns NaN for {{name}}", true), None);
        assert!(sign_in("Price: $NaN", true).is_some());
    }
}
