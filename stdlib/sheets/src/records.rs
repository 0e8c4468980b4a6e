//! Splitting text into records of cells.

use csv::{Reader, ReaderBuilder};

pub(crate) fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// Whether the cell's quote was left open in `source`. The parser doesn't complain: it reads on to the end of the
/// file, or to a later cell's opening quote.
pub(crate) fn swallows_lines(cell: &str, source: &str) -> bool {
    cell.contains('\n') && !source.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
}
