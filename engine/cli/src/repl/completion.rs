//! What Tab offers.

use truetap_bindings::FUNCTIONS;

use super::commands::COMMANDS;
use super::highlight::{Kind, pieces};

/// A kind of word that only the session knows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Vocabulary {
    Names,
    Targets,
    /// The lines of the screen, and its targets.
    Words,
    Entries,
    Accounts,
    Regions,
}

fn matching(typed: &str, words: Vec<String>) -> Vec<String> {
    let typed = typed.to_lowercase();
    let begins = |word: &String| word.to_lowercase().starts_with(&typed);
    let mut found: Vec<String> = match words.iter().any(begins) {
        true => words.into_iter().filter(begins).collect(),
        false => words.into_iter().filter(|word| word.to_lowercase().contains(&typed)).collect(),
    };
    found.sort();
    found.dedup();
    found
}

/// Where the word before the cursor starts, and what may replace it. `ask` is given the call that it is in.
pub fn complete(
    before: &str,
    ask: impl Fn(Vocabulary) -> Vec<String>,
    meaning: impl Fn(&str) -> String,
) -> (usize, Vec<String>) {
    if let Some((command, typed)) = before.split_once(' ').filter(|_| before.starts_with(':')) {
        let words = match command {
            ":account" => ask(Vocabulary::Accounts),
            ":region" => ask(Vocabulary::Regions),
            ":why" => ask(Vocabulary::Targets),
            _ => Vec::new(),
        };
        return (command.len() + 1, matching(typed, words));
    }
    if before.starts_with(':') {
        return (0, matching(before, COMMANDS.map(|command| command.0.to_owned()).into()));
    }
    let pieces = pieces(before);
    match pieces.last() {
        Some((Kind::OpenText, text)) => {
            let call = pieces.iter().rfind(|(kind, _)| *kind == Kind::Call).map(|(_, name)| meaning(name));
            let words = match call.as_deref() {
                Some("go_to") => ask(Vocabulary::Entries),
                Some("assert" | "assert_not" | "wait_for" | "scroll_to" | "text_of") => ask(Vocabulary::Words),
                _ => ask(Vocabulary::Targets),
            };
            let (quote, typed) = text.split_at(1);
            let closed =
                |word: String| format!("{}{quote}", word.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")));
            (before.len() - typed.len(), matching(typed, words).into_iter().map(closed).collect())
        }
        Some((Kind::Text | Kind::Comment, _)) => (before.len(), Vec::new()),
        _ => {
            let start = before.trim_end_matches(|it: char| it.is_alphanumeric() || "_:".contains(it)).len();
            let own = FUNCTIONS.iter().map(|function| format!("{}(", function.name));
            let mut names: Vec<String> = own.chain(ask(Vocabulary::Names)).collect();
            names.retain(|name| name.starts_with(&before[start..]));
            (start, matching("", names))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(before: &str) -> (usize, Vec<String>) {
        let ask = |vocabulary| match vocabulary {
            Vocabulary::Targets => vec!["Add to cart".into(), "the cart icon".into(), "12\" plate".into()],
            Vocabulary::Entries => vec!["product".into()],
            Vocabulary::Names => vec!["shop::visit(".into(), "total".into()],
            other => vec![format!("{other:?}")],
        };
        complete(before, ask, |name| name.replace("移動", "go_to"))
    }

    #[test]
    fn what_is_offered_depends_on_where_the_cursor_is() {
        let cases = [
            ("ti", 0, vec!["tick("]),
            ("let a = shop::v", 8, vec!["shop::visit("]),
            ("tap(\"add", 5, vec!["Add to cart\""]),
            ("tap(\"cart", 5, vec!["Add to cart\"", "the cart icon\""]),
            ("tap(\"12", 5, vec!["12\\\" plate\""]),
            ("移動(\"", 8, vec!["product\""]),
            ("tap(\"a\"); assert(\"", 18, vec!["Words\""]),
            ("tap(\"ti\"", 8, vec![]),
            (":sc", 0, vec![":screen"]),
            (":region r", 8, vec!["Regions"]),
        ];
        for (before, start, words) in cases {
            assert_eq!(offered(before), (start, words.into_iter().map(String::from).collect()), "{before}");
        }
    }
}
