//! From text to written values. The text is known to parse, so what is not understood is simply computed.

use std::collections::HashMap;
use std::ops::Range;

use rhai::{Engine, Stmt};
use serde_json::Value;

use super::scan::{BYTE_ORDER_MARK, is_of_name, past_blanks, past_piece, tokens};
use super::{Entry, Form, Written};
use crate::arguments::to_json;
use crate::engine::bare_engine;

/// A variable may be given another, but not without end.
const MOST_VARIABLES_FOLLOWED: usize = 2;
const CHANGING_METHODS: [&str; 8] = ["push", "append", "insert", "remove", "set", "mixin", "clear", "pop"];

/// The arguments of the call whose function's name begins at this byte. `None` for a method call.
pub fn arguments_at(text: &str, name: usize) -> Option<Vec<Written>> {
    let open = past_blanks(text, past_piece(text, name)?);
    let is_method = tokens(text, 0).take_while(|it| it.start < name).last().is_some_and(|it| &text[it] == ".");
    let reader = Reader { text, engine: Some(bare_engine()), variables: variables_in(text) };
    (text[open..].starts_with('(') && !is_method).then(|| reader.items(open + 1, 0))?
}

/// `None` unless the text is JSON.
pub fn json_document(text: &str) -> Option<Written> {
    let json = text.trim_start_matches(BYTE_ORDER_MARK);
    serde_json::from_str::<Value>(json).ok()?;
    Reader { text, engine: None, variables: HashMap::new() }.value(text.len() - json.len(), 0)
}

/// Where the value begins of each variable that is declared once, and that nothing is seen to change.
fn variables_in(text: &str) -> HashMap<&str, usize> {
    let spans: Vec<Range<usize>> = tokens(text, 0).collect();
    let words: Vec<&str> = spans.iter().map(|span| &text[span.clone()]).collect();
    let mut variables: HashMap<&str, Option<usize>> = HashMap::new();
    for (index, name) in words.iter().enumerate() {
        let (before, mut after) = (index.checked_sub(1).map(|index| words[index]), &words[index + 1..]);
        if let (Some("let" | "const"), ["=", ..]) = (before, after) {
            variables.entry(name).and_modify(|it| *it = None).or_insert(Some(spans[index + 1].end));
            continue;
        }
        while let [".", _, rest @ ..] | ["[", _, "]", rest @ ..] = after
            && !CHANGING_METHODS.contains(&after[1])
        {
            after = rest;
        }
        let is_changed = matches!(after, [".", _, "(", ..] | ["+" | "-" | "*" | "/", "=", ..])
            || matches!(after, ["=", next, ..] if !["=", ">"].contains(next));
        if is_changed && before != Some(".") {
            variables.insert(name, None);
        }
    }
    variables.into_iter().filter_map(|(name, at)| Some((name, at?))).collect()
}

struct Reader<'a> {
    text: &'a str,
    /// None for JSON.
    engine: Option<Engine>,
    variables: HashMap<&'a str, usize>,
}

impl Reader<'_> {
    fn ends_value(&self, at: usize) -> bool {
        self.text.as_bytes().get(at).is_none_or(|byte| b",;)]}".contains(byte))
    }

    fn comma_after(&self, value: &Written) -> Option<usize> {
        Some(past_blanks(self.text, value.span.end)).filter(|at| self.text[*at..].starts_with(','))
    }

    fn value(&self, from: usize, followed: usize) -> Option<Written> {
        let (text, start) = (self.text, past_blanks(self.text, from));
        let rest = &text[start..];
        let first_end = match rest.strip_prefix('|') {
            Some(parameters) => start + parameters.find('|')? + 2,
            None => past_piece(text, start)?,
        };
        let mut end = first_end;
        while !self.ends_value(past_blanks(text, end)) {
            end = past_piece(text, past_blanks(text, end))?;
        }
        let (is_one_piece, map_opening) = (end == first_end, if self.engine.is_some() { "#{" } else { "{" });
        let form = match self.variables.get(&text[start..end]) {
            _ if rest.starts_with('|') => Form::Closure,
            _ if is_one_piece && rest.starts_with('[') => Form::List(self.items(start + 1, followed)?),
            _ if is_one_piece && rest.starts_with(map_opening) => {
                Form::Map(self.entries(start + map_opening.len(), followed)?)
            }
            Some(given) if followed < MOST_VARIABLES_FOLLOWED => {
                let given = self.value(*given, followed + 1).filter(|it| it.form != Form::Computed);
                given.map_or(Form::Computed, |given| Form::Variable(given.into()))
            }
            _ => self.scalar(start..end).map_or(Form::Computed, Form::Scalar),
        };
        Some(Written { span: start..end, form })
    }

    fn scalar(&self, span: Range<usize>) -> Option<Value> {
        let Some(engine) = &self.engine else { return serde_json::from_str(&self.text[span]).ok() };
        let ast = engine.compile_expression(self.text[span].replace("\r\n", "\n")).ok()?;
        let [Stmt::Expr(expression)] = ast.statements() else { return None };
        to_json(&expression.get_literal_value(None)?).ok().filter(|it| !it.is_array() && !it.is_object())
    }

    fn items(&self, mut at: usize, followed: usize) -> Option<Vec<Written>> {
        let mut items = Vec::new();
        while !self.ends_value(past_blanks(self.text, at)) {
            let item = self.value(at, followed)?;
            at = self.comma_after(&item).map_or(item.span.end, |comma| comma + 1);
            items.push(item);
        }
        Some(items)
    }

    fn entries(&self, mut at: usize, followed: usize) -> Option<Vec<Entry>> {
        let mut entries = Vec::new();
        while !self.ends_value(past_blanks(self.text, at)) {
            let start = past_blanks(self.text, at);
            let key_span = start..past_piece(self.text, start)?;
            let key = match self.text[start..].starts_with(is_of_name) {
                true => self.text[key_span.clone()].to_owned(),
                false => self.scalar(key_span.clone())?.as_str()?.to_owned(),
            };
            let colon = Some(past_blanks(self.text, key_span.end)).filter(|at| self.text[*at..].starts_with(':'))?;
            let value = self.value(colon + 1, followed)?;
            let comma = self.comma_after(&value);
            at = comma.map_or(value.span.end, |comma| comma + 1);
            entries.push(Entry { key, key_span, value, comma });
        }
        Some(entries)
    }
}
