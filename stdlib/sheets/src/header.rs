//! Which row names the columns. A wrong guess would lose a case unnoticed, so doubt is an error.

use crate::SheetError;
use crate::error::excerpt;
use crate::grid::{Line, trim};
use crate::limits::MAX_NOTES;

/// The header's index. The lines before it are titles and notes.
pub(crate) fn find(lines: &[Line]) -> Result<usize, SheetError> {
    if lines.is_empty() {
        return Err(SheetError::Empty);
    }
    let at = first_full_line(&lines[..lines.len().min(MAX_NOTES + 1)]);
    let (notes, header, data) = (&lines[..at], &lines[at], &lines[at + 1..]);
    if let Some(line) = note_that_may_be_header(notes, header, data).or(header_that_may_be_title(header, data)) {
        let value = excerpt(&line.texts().collect::<Vec<_>>().join(","));
        return Err(SheetError::TitleOrHeader { line: line.number, value });
    }
    match header.texts().find(|text| is_value(text)) {
        Some(value) => Err(SheetError::DataForHeader { line: header.number, value: excerpt(value) }),
        None => Ok(at),
    }
}

/// The first line that is as wide as the table. Only a lone cell or a remark is ever passed over.
fn first_full_line(lines: &[Line]) -> usize {
    let wide = || lines.iter().filter(|line| line.width() > 1);
    let width = wide().find(|line| !is_remark(line)).or(wide().next()).map_or(1, Line::width);
    lines.iter().position(|line| line.width() >= width).unwrap_or(0)
}

/// A header that lacks names has the shape of a title, and so has that of one column with commas in its cells.
fn note_that_may_be_header<'a>(notes: &'a [Line], header: &Line, data: &[Line]) -> Option<&'a Line> {
    let last = notes.last()?;
    let has_values = header.texts().any(is_value);
    if !has_values && heads_values(header, data) {
        return None;
    }
    let is_set_apart = is_gap_between(last, header);
    let splits_most_rows = data.iter().filter(|line| line.width() > 1).count() * 2 >= data.len();
    let is_doubtful = has_values || is_prose(header) || !splits_most_rows || (header.width() == 2 && !is_set_apart);
    notes.iter().find(|note| match note.width() {
        1 => is_doubtful && !note.texts().any(is_title),
        _ => is_doubtful || (is_prose(note) && !is_set_apart),
    })
}

/// A title over a narrow table is as wide as the table.
fn header_that_may_be_title<'a>(header: &'a Line, data: &[Line]) -> Option<&'a Line> {
    let (next, rest) = data.split_first()?;
    let next_has_names = !rest.is_empty() && !next.texts().any(is_value);
    let may_be_title = match header.width() {
        1 => header.texts().any(is_title) && (is_gap_between(header, next) || heads_values(next, rest)),
        _ => is_remark(header) && next.width() >= header.width() && heads_values(next, rest),
    };
    (next_has_names && may_be_title).then_some(header)
}

fn is_gap_between(upper: &Line, lower: &Line) -> bool {
    let line_breaks: usize = upper.texts().map(|text| text.matches('\n').count()).sum();
    lower.number > upper.number + line_breaks + 1
}

/// Whether one of the line's cells stands over a column made mostly of values.
fn heads_values(line: &Line, below: &[Line]) -> bool {
    line.filled().any(|(column, _)| {
        let cells = || below.iter().filter_map(|line| line.cells.get(&column));
        cells().filter(|text| is_value(text)).count() * 2 > cells().count()
    })
}

/// Whether the text says more than a column's name would.
pub(crate) fn is_title(text: &str) -> bool {
    let text = trim(text);
    text.split_whitespace().count() > 2 || text.starts_with("# ") || text.ends_with([':', '.']) || has_year(text)
}

fn has_year(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() == 4)
}

/// A note in several cells: a comment, a label with its value, or a sentence split at its commas.
fn is_remark(line: &Line) -> bool {
    let texts: Vec<_> = line.texts().map(trim).collect();
    match texts[..] {
        [first, ..] if first.starts_with("# ") || first.ends_with(':') => true,
        [label, value] if !is_value(label) && is_value(value) => true,
        _ => is_prose(line),
    }
}

pub(crate) fn is_prose(line: &Line) -> bool {
    line.width() > 1 && line.texts().skip(1).all(|text| text.starts_with(' '))
}

/// What nobody calls a column: a number, date, amount, boolean, email address or URL.
fn is_value(text: &str) -> bool {
    let text = trim(text);
    let is_number = text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic);
    let is_email = text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
    let is_address = (is_email || text.contains("://")) && !text.contains(' ');
    is_number || is_address || text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}
