//! Which character separates the cells of a text file.

use std::cmp::Reverse;

use csv::StringRecord;

use crate::SheetError;
use crate::grid::is_blank;
use crate::records::{reader, swallows_lines};

const CANDIDATES: [u8; 4] = *b",;\t|";
const SAMPLE_BYTES: usize = 256 << 10;
const SAMPLE_RECORDS: usize = 500;

/// The separator of Excel's `sep=;` line, which another program may have quoted or padded.
pub(crate) fn declared(first_line: &str) -> Option<u8> {
    let (key, rest) = first_line.trim_start_matches('"').split_once('=')?;
    let (separator, padding) = rest.as_bytes().split_first()?;
    let is_padding = |byte: &u8| byte == separator || b"\" ".contains(byte) || CANDIDATES.contains(byte);
    (key.eq_ignore_ascii_case("sep") && padding.iter().all(is_padding)).then_some(*separator)
}

pub(crate) fn infer(text: &str, named_for_tabs: bool) -> Result<u8, SheetError> {
    let text = text.trim_start_matches('\n');
    let end = (0..=SAMPLE_BYTES.min(text.len())).rfind(|end| text.is_char_boundary(*end)).unwrap_or(0);
    let sample = &text[..end];
    let mut fits: Vec<_> = CANDIDATES.into_iter().filter_map(|by| Some((Fit::of(sample, by)?, by))).collect();
    if named_for_tabs && fits.iter().any(|(_, separator)| *separator == b'\t') {
        return Ok(b'\t');
    }
    fits.sort_by_key(|(fit, _)| Reverse(*fit));
    match fits[..] {
        [(best, one), (next, other), ..] if best == next => Err(SheetError::TwoSeparators(one.into(), other.into())),
        [(_, b',')] if is_one_column_of_decimal_commas(sample) => Ok(b';'),
        [(_, separator), ..] => Ok(separator),
        // One column, perhaps with empty ones beside it.
        [] => Ok(CANDIDATES.into_iter().find(|separator| pads_one_column(sample, *separator)).unwrap_or(b',')),
    }
}

/// How well a separator makes a table of a text. The fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// Lines that it splits less those that it doesn't, from the table's start on.
    split_lines: isize,
    is_rectangular: bool,
    width: usize,
}

impl Fit {
    fn of(sample: &str, separator: u8) -> Option<Self> {
        let records = reader(sample, separator).into_records().map_while(Result::ok);
        let records: Vec<_> = records.filter(|record| filled(record) > 0).take(SAMPLE_RECORDS).collect();
        let first_split = records.iter().position(|record| filled(record) > 1)?;
        // The commas of a title say nothing about the table below it.
        let is_table_row = |record: &StringRecord| filled(record) > 1 && !is_sentence(record);
        let table = &records[records.iter().position(is_table_row).unwrap_or(first_split)..];
        let vote = |record: &StringRecord| {
            let lines = record.as_slice().lines().filter(|line| !line.is_empty()).count() as isize;
            let source = &sample[record.position().map_or(0, |start| start.byte() as usize)..];
            // An open quote is the file's fault as often as the separator's, so it counts for neither side.
            match (record.len(), record.iter().any(|cell| swallows_lines(cell, source))) {
                (1, _) => -lines,
                (_, true) => 0,
                (_, false) => lines,
            }
        };
        let width = table[0].len();
        let is_rectangular = table.iter().all(|record| record.len() == width);
        Some(Self { split_lines: table.iter().map(vote).sum(), is_rectangular, width })
    }
}

fn filled(record: &StringRecord) -> usize {
    record.iter().filter(|cell| !is_blank(cell)).count()
}

fn is_sentence(record: &StringRecord) -> bool {
    record.iter().skip(1).all(|cell| cell.starts_with(' '))
}

/// Where the separator is `;`, Excel saves `1,5` without quotes, even in a file with no `;` in it.
fn is_one_column_of_decimal_commas(sample: &str) -> bool {
    let is_decimal =
        |line: &str| line.matches(',').count() == 1 && !line.contains(|c: char| c.is_alphabetic() || c == '"');
    let mut lines = sample.lines().filter(|line| !is_blank(line));
    lines.next().is_some_and(|header| !header.contains(',')) && lines.filter(|line| line.contains(',')).all(is_decimal)
}

/// Whether the separator pads the first row or makes up an empty one. In other cells it is just text.
fn pads_one_column(sample: &str, separator: u8) -> bool {
    let records = reader(sample, separator).into_records().map_while(Result::ok).take(SAMPLE_RECORDS);
    records.enumerate().any(|(index, record)| record.len() > 1 && (index == 0 || filled(&record) == 0))
}
