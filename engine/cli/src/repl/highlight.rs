//! Cutting a line that may be half typed into pieces, and colouring them.

use std::sync::LazyLock;

use console::Style;
use regex::Regex;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Comment,
    Text,
    /// Text whose closing quote is yet to come.
    OpenText,
    Keyword,
    Call,
    Number,
    Other,
}

const PATTERNS: [(Kind, &str); 8] = [
    (Kind::Comment, r"//[^\n]*"),
    (Kind::Text, r#""(?:[^"\\\n]|\\.)*"|`[^`]*`"#),
    (Kind::OpenText, r#""[^\n]*|`[^`]*"#),
    (Kind::Keyword, r"(?:let|const|if|else|for|in|while|loop|fn|return|import|as|true|false)\b|\A:\w*"),
    (Kind::Number, r"\d[\d_.]*"),
    (Kind::Call, r"\w+\("),
    (Kind::Other, r"\w+"),
    (Kind::Other, r"(?s:.)"),
];

static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&PATTERNS.map(|(_, pattern)| format!("({pattern})")).join("|")).expect("the patterns are valid")
});

/// Joined, they are the line again.
pub fn pieces(line: &str) -> Vec<(Kind, &str)> {
    let found = PIECE.captures_iter(line).filter_map(|groups| {
        PATTERNS.iter().zip(groups.iter().skip(1)).find_map(|((kind, _), text)| Some((*kind, text?.as_str())))
    });
    let apart = found.flat_map(|(kind, text)| match text.strip_suffix('(').filter(|_| kind == Kind::Call) {
        Some(name) => vec![(kind, name), (Kind::Other, "(")],
        None => vec![(kind, text)],
    });
    apart.collect()
}

pub fn coloured(line: &str) -> String {
    let style = |kind| match kind {
        Kind::Comment => Style::new().dim(),
        Kind::Text | Kind::OpenText => Style::new().green(),
        Kind::Keyword => Style::new().magenta(),
        Kind::Call => Style::new().cyan(),
        Kind::Number => Style::new().yellow(),
        Kind::Other => Style::new(),
    };
    pieces(line).into_iter().map(|(kind, text)| style(kind).apply_to(text).to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_comments_hide_what_is_in_them() {
        let line = r#"if 確認("a \" // b", 2) { fill("c(" // "d"#;
        let marked: Vec<_> = pieces(line).into_iter().filter(|(kind, _)| *kind != Kind::Other).collect();
        let kinds = [Kind::Keyword, Kind::Call, Kind::Text, Kind::Number, Kind::Call, Kind::Text, Kind::Comment];
        assert_eq!(marked.iter().map(|(kind, _)| *kind).collect::<Vec<_>>(), kinds);
        assert_eq!(pieces(line).into_iter().map(|(_, text)| text).collect::<String>(), line);
    }
}
