//! The table that a file holds: named columns, and rows with a cell for each.

use std::collections::BTreeMap;

use crate::error::{column_letters, excerpt};
use crate::grid::{Grid, Line, trim};
use crate::{MAX_ROWS, SheetError, header};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sheet {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// The 1-based line on which the row starts, or its row number in a workbook.
    pub line: usize,
    /// One for each column.
    pub cells: Vec<String>,
}

impl Sheet {
    pub(crate) fn from_grid(grid: Grid) -> Result<Self, SheetError> {
        let mut lines = grid.into_lines();
        let at = header::find(&lines)?;
        let mut data = lines.split_off(at + 1);
        let header = &lines[at];
        if data.is_empty() {
            let first = excerpt(header.texts().next().unwrap_or_default());
            return Err(SheetError::NoRows { line: header.number, first });
        }
        if data.len() > MAX_ROWS {
            return Err(SheetError::TooManyRows);
        }
        if header::is_prose(header) {
            drop_space_after_separators(header, &mut data);
        }
        let names = names_by_column(header)?;
        let rows = data.into_iter().map(|line| row(line, &names, header.number)).collect::<Result<_, _>>()?;
        Ok(Self { columns: names.into_values().collect(), rows })
    }
}

/// In a file typed as `a, b, c` throughout, the space belongs to the separator.
fn drop_space_after_separators(header: &Line, data: &mut [Line]) {
    let second = header.filled().next().map_or(0, |(first, _)| first + 1);
    // A quote only counts right after the separator, so a quoted cell has no space.
    let was_quoted = |text: &str| text.contains([',', ';', '\t', '|', '"', '\n']);
    let fits = |(_, text): (_, &String)| text.starts_with(' ') || was_quoted(text);
    if data.iter().flat_map(|line| line.cells.range(second..)).all(fits) {
        let cells = data.iter_mut().flat_map(|line| line.cells.range_mut(second..));
        for (_, text) in cells.filter(|(_, text)| text.starts_with(' ')) {
            text.remove(0);
        }
    }
}

fn names_by_column(header: &Line) -> Result<BTreeMap<usize, String>, SheetError> {
    let mut columns = BTreeMap::new();
    for (column, name) in header.filled() {
        if let Some(first) = columns.insert(trim(name), column) {
            return Err(SheetError::DuplicateName {
                line: header.number,
                name: excerpt(trim(name)),
                first: column_letters(first),
                second: column_letters(column),
            });
        }
    }
    Ok(columns.into_iter().map(|(name, column)| (column, name.to_owned())).collect())
}

fn row(mut line: Line, names: &BTreeMap<usize, String>, header_line: usize) -> Result<Row, SheetError> {
    let cells = names.keys().map(|column| line.cells.remove(column).unwrap_or_default()).collect();
    let Some((column, value)) = line.filled().next() else {
        return Ok(Row { line: line.number, cells });
    };
    let is_past_header = names.range(column..).next().is_none();
    let (line, value, column) = (line.number, excerpt(value), column_letters(column));
    Err(if is_past_header {
        SheetError::RowTooLong { line, value, column, header_line }
    } else {
        SheetError::MissingName { line, value, column, header_line }
    })
}
