//! What a script's text commits it to checking, in a form that two versions can be compared by.

use std::collections::BTreeSet;

use super::scan::{is_of_name, tokens};

const EXITS: [&str; 5] = ["return", "throw", "break", "continue", "exit"];

/// One assertion, or one call that may lead to some.
#[derive(Debug, Clone)]
pub struct Obligation {
    /// The call, without comments and spaces.
    pub call: String,
    pub line: usize,
    /// All that decides whether it runs and what it expects: the heads of the blocks around it, the ways out before it,
    /// and whatever gives a value to a name in those or in the call.
    pub terms: Vec<String>,
}

struct Block {
    head: Vec<usize>,
    /// A map's brace opens no block.
    is_map: bool,
    /// Where the statement began that it is part of.
    statement: usize,
}

struct Reader<'a> {
    words: Vec<&'a str>,
}

/// `is_checking` says which functions count, besides the script's own and those of modules.
pub fn obligations_in(text: &str, is_checking: &dyn Fn(&str) -> bool) -> Vec<Obligation> {
    let spans: Vec<_> = tokens(text, 0).collect();
    let reader = Reader { words: spans.iter().map(|span| &text[span.clone()]).collect() };
    let words = &reader.words;
    let own: BTreeSet<&str> = words.windows(2).filter(|pair| pair[0] == "fn").map(|pair| pair[1]).collect();
    let (mut found, mut blocks, mut statement) = (Vec::new(), Vec::<Block>::new(), 0);
    let (mut exits, mut exits_at_top) = (0, 0);
    for (at, word) in words.iter().copied().enumerate() {
        let (before, next) = (at.checked_sub(1).map(|it| words[it]), words.get(at + 1).copied());
        match word {
            "{" => {
                blocks.push(Block { head: (statement..at).collect(), is_map: before == Some("#"), statement });
                statement = if before == Some("#") { statement } else { at + 1 };
            }
            "}" => {
                let block = blocks.pop();
                let goes_on =
                    block.as_ref().is_some_and(|it| it.is_map) || matches!(next, Some("else" | "catch" | ","));
                statement = block.filter(|_| goes_on).map_or(at + 1, |it| it.statement);
            }
            ";" => statement = at + 1,
            _ if EXITS.contains(&word) => exits += 1,
            _ if next == Some("(") && before != Some("fn") => {
                let is_of_module = at >= 2 && words[at - 2..at] == [":", ":"];
                if is_checking(word) || own.contains(word) || is_of_module {
                    let heads = blocks.iter().filter(|it| !it.is_map).map(|it| reader.condition(&it.head));
                    let parts: Vec<Vec<usize>> =
                        heads.chain([(statement..reader.end_of_group(at + 1)).collect()]).collect();
                    let mut terms: Vec<String> = parts.iter().map(|part| reader.text(part)).collect();
                    terms.push(exits.to_string());
                    terms.extend(reader.sources_of(parts.concat()));
                    let call = words[at..reader.end_of_group(at + 1)].concat();
                    found.push(Obligation { call, line: text[..spans[at].start].lines().count().max(1), terms });
                }
            }
            _ => {}
        }
        // One test's way out is no other's.
        match blocks.len() {
            0 if word == "}" && exits > exits_at_top && reader.ends_a_body(at) => exits = exits_at_top,
            0 => exits_at_top = exits,
            _ => {}
        }
    }
    found
}

impl Reader<'_> {
    fn text(&self, part: &[usize]) -> String {
        part.iter().map(|at| self.words[*at]).collect::<Vec<_>>().join(" ")
    }

    /// Past the bracket that closes the one at this place.
    fn end_of_group(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |word: &&str| {
            depth += i32::from(["(", "[", "{"].contains(word)) - i32::from([")", "]", "}"].contains(word));
            depth <= 0
        };
        self.words[open..].iter().position(closes).map_or(self.words.len(), |length| open + length + 1)
    }

    /// Whether this brace closes a closure or a function.
    fn ends_a_body(&self, close: usize) -> bool {
        let open = (0..close).rfind(|&at| self.words[at] == "{" && self.end_of_group(at) == close + 1).unwrap_or(0);
        let mut head = self.words[..open].iter().rev().take_while(|word| !matches!(**word, ";" | "}"));
        open > 0 && (self.words[open - 1] == "|" || head.any(|word| *word == "fn"))
    }

    /// The head of an `else` takes in that of its `if`, but not the steps between them.
    fn condition(&self, head: &[usize]) -> Vec<usize> {
        let mut skipped_to = 0;
        let is_kept = |&at: &usize| {
            if at >= skipped_to && self.words[at] == "{" && self.words[at - 1] != "#" {
                skipped_to = self.end_of_group(at);
            }
            at >= skipped_to
        };
        head.iter().copied().filter(is_kept).collect()
    }

    /// Every statement that gives a value to a name among these words, or among those statements' own.
    fn sources_of(&self, mut ahead: Vec<usize>) -> BTreeSet<String> {
        let (mut names, mut sources) = (BTreeSet::new(), BTreeSet::new());
        while let Some(at) = ahead.pop() {
            let (word, before) = (self.words[at], at.checked_sub(1).map(|it| self.words[it]));
            let is_declared = matches!(before, Some("let" | "const" | "fn" | "."));
            let is_value =
                word.starts_with(is_of_name) && !is_declared && !matches!(self.words.get(at + 1), Some(&"(" | &":"));
            let in_slots = word.starts_with('`').then(|| word.split(|it| !is_of_name(it))).into_iter().flatten();
            for name in is_value.then_some(word).into_iter().chain(in_slots).filter(|name| names.insert(*name)) {
                for given in (0..self.words.len()).filter(|it| self.is_assignment(*it, name)) {
                    let statement: Vec<usize> = (given..self.end_of_statement(given)).collect();
                    sources.insert(self.text(&statement));
                    ahead.extend(statement);
                }
            }
        }
        sources
    }

    fn is_assignment(&self, at: usize, name: &str) -> bool {
        self.words[at] == name
            && match self.words[at + 1..] {
                ["=", next, ..] => next != "=" && next != ">",
                ["+" | "-" | "*" | "/", "=", ..] => true,
                _ => false,
            }
    }

    fn end_of_statement(&self, mut at: usize) -> usize {
        while let Some(word) = self.words.get(at).filter(|word| !matches!(**word, ";" | "}" | ")")) {
            at = if matches!(*word, "(" | "[" | "{") { self.end_of_group(at) } else { at + 1 };
        }
        at
    }
}
