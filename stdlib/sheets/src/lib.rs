//! Truetap's data files: from a CSV or an Excel workbook to rows of text.

pub const MAX_FILE_BYTES: u64 = 32 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sheet {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error("there are no rows")]
    Empty,
}

pub fn read(_name: &str, _bytes: &[u8], _sheet: Option<&str>) -> Result<Sheet, SheetError> {
    Err(SheetError::Empty)
}
