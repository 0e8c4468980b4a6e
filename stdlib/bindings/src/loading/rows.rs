//! A test's rows of data, listed in its script or read from a file.

use rhai::{Array, Dynamic, Engine, Map, Target};
use truetap_evidence::Failure;
use truetap_sheets::{MAX_FILE_BYTES, Sheet};
use truetap_types::did_you_mean;

use super::Library;
use crate::engine::raise;

impl Library {
    /// `written` is a path, and after a `#` the name of a workbook's sheet. Returns the file's plain path either way.
    pub(super) fn read_sheet(&self, written: &str) -> (String, Result<Sheet, String>) {
        let named_sheet = written.rsplit_once('#').filter(|(path, _)| path.to_lowercase().ends_with(".xlsx"));
        let (path, sheet) = named_sheet.map_or((written, None), |(path, sheet)| (path, Some(sheet)));
        let file = self.sources().plain_path(path);
        let read = self.sources().bytes(&file, MAX_FILE_BYTES).and_then(|bytes| {
            truetap_sheets::read(&file, &bytes, sheet).map_err(|error| format!("can't use {file}: {error}"))
        });
        (file, read)
    }
}

pub(crate) fn listed_row(options: &Dynamic, row: usize) -> Option<Dynamic> {
    options.read_lock::<Map>()?.get("data")?.flatten_clone().read_lock::<Array>()?.get(row).cloned()
}

pub(crate) fn row_of(sheet: &Sheet, row: usize) -> Dynamic {
    let cells = sheet.columns.iter().zip(&sheet.rows[row].cells);
    cells.map(|(column, cell)| (column.into(), cell.into())).collect::<Map>().into()
}

/// `Post code`, `POST-CODE` and `postCode` are one name.
fn essence(column: &str) -> String {
    column.to_lowercase().replace([' ', '\u{a0}', '_', '-'], "")
}

/// Lets `row.post_code` find the column `Post code`, and names the columns when there is no such one.
pub(crate) fn forgive_column_spelling(engine: &mut Engine, columns: Vec<String>) {
    #[allow(deprecated, reason = "Rhai marks it so only to say that it may change")]
    engine.on_map_missing_property(move |map, name, _| {
        let is_row = map.len() == columns.len() && columns.iter().all(|column| map.contains_key(column.as_str()));
        if !is_row {
            return Ok(Target::from(Dynamic::UNIT));
        }
        let mut alike = columns.iter().filter(|column| essence(column) == essence(name));
        match (alike.next(), alike.next()) {
            (Some(column), None) => Ok(Target::from(map[column.as_str()].clone())),
            _ => {
                let columns: Vec<&str> = columns.iter().map(String::as_str).collect();
                Err(raise(Failure::script(format!(
                    "the data has no column `{name}`; {}",
                    did_you_mean(name, &columns)
                ))))
            }
        }
    });
}
