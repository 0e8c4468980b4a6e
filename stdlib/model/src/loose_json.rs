//! Finding the one JSON object in a reply.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::ModelError;
use crate::error::excerpt;
use crate::unrepeated::Unrepeated;

/// The parser recurses, with no limit of its own.
const DEEPEST: usize = 64;
const THOUGHT: &str = "(?:think|thinking|thought)";
const STRING_OR_COMMENT: &str = r#""(?:[^"\\]|\\.)*(?:"|\\?\z)|'(?:[^'\\]|\\.)*(?:'|\\?\z)|//[^\n]*|/\*.*?(?:\*/|\z)"#;

static LANDMARK: LazyLock<Regex> = LazyLock::new(|| {
    // A brace in prose is told from an object by what follows it.
    let object = r#"(?:\[\s*)*\{\s*(?:["'}]|/[/*]|\w+\s*:|\w*\s*\z)"#;
    pattern(&format!("(?<thought><{THOUGHT}>)|(?<thought_end></{THOUGHT}>)|{object}"))
});
static THOUGHT_END: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("</{THOUGHT}>")));
static BRACKET: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{STRING_OR_COMMENT}|[\[\]{{}}]")));
static SLIP: LazyLock<Regex> = LazyLock::new(|| {
    let between_tokens = r"<\|?[a-z_]+\|?>[-\d\s.,()\[\]]+<[/|][a-z_]+\|?>";
    let not_an_array = r"\([-\d\s.,]+\)|\[[-\d\s.,]*\d\s+\d[-\d\s.,]*\]";
    pattern(&format!("{STRING_OR_COMMENT}|(?<bare_box>{between_tokens}|{not_an_array})"))
});

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?s){source}")).expect("the pattern is valid")
}

/// It reads from the left and steps over each object whole, so a tag in quoted page text is only text.
pub(crate) fn read(text: &str) -> Result<Value, ModelError> {
    let (mut rest, mut found) = (text, Vec::new());
    while let Some(landmark) = LANDMARK.captures(rest) {
        let whole = landmark.get_match();
        if landmark.name("thought").is_some() {
            rest = &rest[THOUGHT_END.find_at(rest, whole.end()).ok_or(ModelError::Truncated)?.end()..];
        } else if landmark.name("thought_end").is_some() {
            // The server's template opened the thought, so all before this was a draft.
            found.clear();
            rest = &rest[whole.end()..];
        } else {
            let json;
            (json, rest) = split_after_closing(&rest[whole.start()..])?;
            found.push(json);
        }
    }
    let mut values = found.into_iter().map(parse);
    let first = values.next().ok_or_else(|| ModelError::Prose(excerpt(text)))??;
    for other in values {
        if other? != first {
            return Err(ModelError::SeveralAnswers);
        }
    }
    Ok(first)
}

fn split_after_closing(text: &str) -> Result<(&str, &str), ModelError> {
    let mut depth = 0;
    for token in BRACKET.find_iter(text) {
        match token.as_str() {
            "{" | "[" if depth == DEEPEST => return Err(ModelError::Unreadable("it is nested too deep".to_owned())),
            "{" | "[" => depth += 1,
            "}" | "]" if depth == 1 => return Ok(text.split_at(token.end())),
            "}" | "]" => depth -= 1,
            _ => {}
        }
    }
    Err(ModelError::Truncated)
}

fn parse(json: &str) -> Result<Value, ModelError> {
    let strictly = |json: &str| json5::from_str::<Unrepeated>(json).and_then(|_| json5::from_str(json));
    let mut value = strictly(json)
        .or_else(|error| strictly(&mended(json)).map_err(|_| error))
        .map_err(|error| ModelError::Unreadable(excerpt(&error.to_string())))?;
    while let Value::Array(items) = value {
        [value] = items.try_into().map_err(|_| ModelError::SeveralAnswers)?;
    }
    Ok(value)
}

/// Quotes a box that isn't JSON, and escapes line breaks in strings.
fn mended(json: &str) -> String {
    let mend = |slip: &Captures<'_>| match &slip[0] {
        bare_box if slip.name("bare_box").is_some() => Value::from(bare_box).to_string(),
        comment if comment.starts_with('/') => comment.to_owned(),
        string => string.replace('\n', "\\n").replace('\r', "\\r"),
    };
    SLIP.replace_all(json, mend).into_owned()
}
