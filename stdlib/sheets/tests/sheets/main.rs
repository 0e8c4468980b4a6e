mod headers;
mod limits;
mod text;
mod workbooks;

use truetap_sheets::{Sheet, SheetError};

fn csv(text: &str) -> Result<Sheet, SheetError> {
    truetap_sheets::read("data.csv", text.as_bytes(), None)
}

/// The table on one line, header first, or the error's message.
fn outcome(result: Result<Sheet, SheetError>) -> String {
    match result {
        Ok(sheet) => {
            let rows = sheet.rows.iter().map(|row| row.cells.join("¦"));
            [sheet.columns.join("¦")].into_iter().chain(rows).collect::<Vec<_>>().join(" / ")
        }
        Err(error) => format!("error: {error}"),
    }
}

/// Each text gives its table, or an error that starts as given.
#[track_caller]
fn assert_outcomes(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(text, expected)| {
        let found = outcome(csv(text));
        let is_right = found == *expected || (expected.starts_with("error: ") && found.starts_with(expected));
        (!is_right).then(|| format!("{text:?} gave {found:?}, not {expected:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
