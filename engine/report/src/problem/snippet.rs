//! An excerpt as source code that miette can draw.

use std::ops::Range;

use console::measure_text_width;
use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use truetap_evidence::Excerpt;
use truetap_types::shortened;

use crate::{printable, printable_lines};

/// How many characters of a long line are shown before the marked part, in it, and after it.
const REACH: usize = 80;

/// The line that an excerpt points at, with its neighbours, made printable.
#[derive(Debug)]
pub struct Snippet {
    file: String,
    text: String,
    /// The marked bytes of `text`.
    marked: Range<usize>,
    /// From 0: the script's line at which `text` begins, and the mark's column in the script.
    first_line: usize,
    column: usize,
    label_column: usize,
}

impl Snippet {
    /// `None` when the excerpt doesn't hold the line that it points at.
    pub fn new(excerpt: &Excerpt) -> Option<Snippet> {
        let line_number = excerpt.site.line.checked_sub(1)? as usize;
        let index = excerpt.site.line.checked_sub(excerpt.first_line.max(1))? as usize;
        let line = excerpt.lines.get(index)?.trim_end();
        let start = match excerpt.site.column.checked_sub(1) {
            Some(column) => line.char_indices().nth(column as usize).map_or(line.len(), |(start, _)| start),
            None => line.len() - line.trim_start().len(),
        };
        let (before, rest) = line.split_at(start);
        let (call, after) = rest.split_at(call_length(rest));
        let column = before.chars().count();
        let before = match before.char_indices().nth_back(REACH) {
            Some((cut, _)) => shown(&format!("…{}", &before[cut..]), 2 * REACH),
            None => shown(before, REACH),
        };
        // A mark past the line's end, as for a missing bracket, needs a character to sit under.
        let call = if call.is_empty() { " ".to_owned() } else { shown(call, REACH) };

        let neighbour = |index: usize| excerpt.lines.get(index).map(|line| shown(line.trim_end(), 2 * REACH) + "\n");
        let above = index.checked_sub(1).and_then(neighbour);
        let first_line = line_number - usize::from(above.is_some());
        let lead = above.unwrap_or_default() + &before;
        let gutter = (line_number + 2).to_string().len() + " │ ╰── ".chars().count() + 1;
        Some(Snippet {
            file: printable(&excerpt.site.file),
            text: format!("{lead}{call}{}\n{}", shown(after, REACH), neighbour(index + 1).unwrap_or_default()),
            marked: lead.len()..lead.len() + call.len(),
            first_line,
            column,
            label_column: gutter + measure_text_width(&before) + measure_text_width(&call) / 2,
        })
    }

    pub fn span(&self) -> SourceSpan {
        self.marked.clone().into()
    }

    /// The terminal column at which miette starts the label's words.
    pub fn label_column(&self) -> usize {
        self.label_column
    }
}

impl SourceCode for Snippet {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let part = self.text.read_span(span, lines_before, lines_after)?;
        // With no context, miette is asking where the mark is. It would count bytes, and editors count characters.
        let column = if lines_before == 0 { self.column } else { part.column() };
        let line = self.first_line + part.line();
        let name = self.file.clone();
        Ok(Box::new(MietteSpanContents::new_named(name, part.data(), *part.span(), line, column, part.line_count())))
    }
}

fn shown(code: &str, limit: usize) -> String {
    printable_lines(&shortened(code, limit)).replace('\n', r"\n")
}

/// The bytes up to the end of the statement or call that `code` starts with; all of them if it goes on past the line.
fn call_length(code: &str) -> usize {
    let (mut depth, mut quote) = (0_usize, None);
    let mut characters = code.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (Some(_), '\\') => drop(characters.next()),
            (Some(open), _) if character == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') if depth == 0 => return at.max(1),
            (None, ')' | ']' | '}') => depth -= 1,
            (None, ';') if depth == 0 => return at + 1,
            (None, _) => {}
        }
    }
    code.len()
}
