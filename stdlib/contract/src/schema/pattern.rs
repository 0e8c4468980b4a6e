//! JavaScript's regular expressions, on an engine that takes linear time.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

const MAX_COMPILED_BYTES: usize = 1 << 20;

/// Compiled on first use, because a mock meets few of a contract's patterns.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub(crate) source: String,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub(super) fn new(source: &str) -> Self {
        Self { source: source.into(), compiled: OnceLock::new() }
    }

    /// None if the pattern needs what the engine lacks, such as a lookahead.
    pub(crate) fn matches(&self, text: &str) -> Option<bool> {
        let compile = || RegexBuilder::new(&translate(&self.source)).size_limit(MAX_COMPILED_BYTES).build().ok();
        self.compiled.get_or_init(compile).as_ref().map(|regex| regex.is_match(text))
    }
}

/// Respells what the two dialects read differently.
fn translate(source: &str) -> String {
    let (mut translated, mut in_class) = (String::new(), false);
    // Within a class: whether a dash would make a range, and whether one just did.
    let (mut may_start_range, mut in_range) = (false, false);
    let mut characters = source.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        let is_range = in_class && character == '-' && may_start_range && !rest.strip_prefix('\\').is_some_and(is_set);
        may_start_range = in_class && !(is_range || in_range || (character == '\\' && is_set(rest)));
        in_range = is_range;
        match character {
            '\\' => match characters.next() {
                Some('d') => translated.push_str("[0-9]"),
                Some('D') => translated.push_str("[^0-9]"),
                Some('w') => translated.push_str("[0-9A-Za-z_]"),
                Some('W') => translated.push_str("[^0-9A-Za-z_]"),
                Some('s') => translated.push_str(r"[\s\uFEFF--\x85]"),
                Some('S') => translated.push_str(r"[^\s\uFEFF--\x85]"),
                Some('b') if !in_class => translated.push_str(r"(?-u:\b)"),
                Some(bracket @ ('<' | '>')) => translated.push(bracket),
                escaped => translated.extend(['\\'].into_iter().chain(escaped)),
            },
            '[' | '&' | '~' | '-' if in_class && !is_range => translated.extend(['\\', character]),
            '[' if rest.starts_with('^') => {
                in_class = true;
                translated.extend(['['].into_iter().chain(characters.next()));
            }
            _ => {
                in_class = character == '[' || (in_class && character != ']');
                translated.push(character);
            }
        }
    }
    translated
}

/// Whether what follows a backslash stands for many characters.
fn is_set(escaped: &str) -> bool {
    escaped.starts_with(['d', 'D', 'w', 'W', 's', 'S'])
}
