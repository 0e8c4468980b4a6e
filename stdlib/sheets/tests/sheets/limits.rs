use std::io::{Cursor, Write};

use truetap_sheets::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS, MAX_UNPACKED_BYTES, SheetError, read};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::csv;

#[test]
fn rows_are_limited() {
    let rows = |count| csv(&format!("Title\na,b\n{}", "1,2\n,\n".repeat(count))).map(|sheet| sheet.rows.len());
    assert_eq!(rows(MAX_ROWS), Ok(MAX_ROWS));
    assert_eq!(rows(MAX_ROWS + 1), Err(SheetError::TooManyRows));
    assert_eq!(rows(MAX_ROWS * 2), Err(SheetError::TooManyRows));
}

#[test]
fn columns_are_limited() {
    let columns = |count| csv(&((0..count).map(|n| format!("c{n},")).collect::<String>() + "\n1,2"));
    assert_eq!(columns(MAX_COLUMNS).unwrap().rows[0].cells.len(), MAX_COLUMNS);
    assert_eq!(columns(MAX_COLUMNS + 1), Err(SheetError::TooManyColumns { line: 1 }));
}

#[test]
fn size_is_limited() {
    assert_eq!(read("x.csv", &vec![0; MAX_FILE_BYTES as usize + 1], None), Err(SheetError::FileTooLarge));

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("0", SimpleFileOptions::default()).unwrap();
    zip.write_all(&vec![b' '; 1 << 20]).unwrap();
    for copy in 1..=MAX_UNPACKED_BYTES >> 20 {
        zip.deep_copy_file("0", &copy.to_string()).unwrap();
    }
    assert_eq!(read("x.xlsx", zip.finish().unwrap().get_ref(), None), Err(SheetError::UnpackedTooLarge));
}
