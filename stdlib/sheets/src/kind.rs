//! Which reader a file needs.

use std::path::Path;

use crate::SheetError;

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// The container of .xls files and of encrypted workbooks.
const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";

pub(crate) enum Kind {
    Text { named_for_tabs: bool },
    Workbook,
}

impl Kind {
    pub fn of(name: &str, bytes: &[u8]) -> Result<Self, SheetError> {
        let extension = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let kind = match extension.as_str() {
            "xlsx" | "xlsm" => Self::Workbook,
            "csv" | "txt" | "psv" | "" => Self::Text { named_for_tabs: false },
            "tsv" | "tab" => Self::Text { named_for_tabs: true },
            _ => return Err(SheetError::Unsupported(extension)),
        };
        if bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
            return Err(SheetError::EncryptedOrOld);
        }
        // People "convert" a workbook by renaming it.
        Ok(if bytes.starts_with(ZIP_SIGNATURE) { Self::Workbook } else { kind })
    }
}
