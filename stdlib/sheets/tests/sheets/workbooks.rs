use std::io::{self, Cursor, Write};

use rust_xlsxwriter::{Format, Workbook, Worksheet};
use truetap_sheets::{SheetError, read};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::outcome;

/// A workbook with the header `value` in A1.
fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet().write(0, 0, "value").unwrap());
    workbook.save_to_buffer().unwrap()
}

/// For what rust_xlsxwriter won't write.
fn edited(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut edited = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let part = archive.by_index(index).unwrap();
        edited.start_file_from_path(part.enclosed_name().unwrap(), SimpleFileOptions::default()).unwrap();
        edited.write_all(io::read_to_string(part).unwrap().replace(from, to).as_bytes()).unwrap();
    }
    edited.finish().unwrap().into_inner()
}

fn table(bytes: &[u8]) -> String {
    outcome(read("data.xlsx", bytes, None))
}

fn number(value: f64, format: &Format) -> Vec<u8> {
    workbook(|sheet| _ = sheet.write_number_with_format(1, 0, value, format).unwrap())
}

fn with_cell(xml: &str) -> String {
    table(&edited(&number(7.0, &Format::new()), r#"<c r="A2"><v>7</v></c>"#, xml))
}

#[test]
fn numbers_follow_their_format() {
    let cases = [
        (501.0, "00000", "00501"),
        (0.1 + 0.2, "General", "0.3"),
        (100.1 - 100.0, "General", "0.1"),
        (-12.0, "General", "-12"),
        (4006381333931.0, "General", "4006381333931"),
        (12.5, "@", "12.5"),
        (0.075, "0.0%", "7.5%"),
        (1.0, "0%", "100%"),
        (12.0, "0.00", "12.00"),
        (1.005, "0.00", "1.01"),
        (19.99, "0.00", "19.99"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (1234.5, r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#, "$1,234.50"),
        (5551234567.0, "(000) 000-0000", "(555) 123-4567"),
        (45352.0, "dd.mm.yyyy", "01.03.2024"),
        (45352.0, "dd/mm/yyyy;@", "01/03/2024"),
        (45352.0, "[$-409]d\\-mmm\\-yy;@", "1-Mar-24"),
        (45352.0, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2024-03-01"),
        (0.5625, "h:mm", "13:30"),
        (1.5, "[h]:mm", "36:00"),
    ];
    let found = cases.map(|(value, code, _)| table(&number(value, &Format::new().set_num_format(code))));
    assert_eq!(found, cases.map(|(.., shown)| format!("value / {shown}")));
}

#[test]
fn regional_dates_come_as_iso() {
    let date = |value, id| number(value, &Format::new().set_num_format_index(id));
    assert_eq!(table(&date(45352.0, 14)), "value / 2024-03-01");
    assert_eq!(table(&date(45352.375, 22)), "value / 2024-03-01 09:00");
    let from_1904 = edited(&date(43890.0, 14), "<workbookPr ", "<workbookPr date1904=\"1\" ");
    assert_eq!(table(&from_1904), "value / 2024-03-01");
    assert!(table(&date(-1.0, 14)).starts_with("error: cell A2 can't show -1"));
}

#[test]
fn strings_booleans_and_formulas() {
    let bytes = workbook(|sheet| {
        sheet.write(1, 0, " 007 ").unwrap().write(2, 0, true).unwrap();
        sheet.write_rich_string(3, 0, &[(&Format::new().set_bold(), "A "), (&Format::new(), "& B")]).unwrap();
    });
    assert_eq!(table(&bytes), "value /  007  / TRUE / A & B");
    assert_eq!(with_cell(r#"<c r="A2" t="inlineStr"><is><t>inline</t></is></c>"#), "value / inline");
    assert_eq!(with_cell(r#"<c r="A2"><f>1+2</f><v>3</v></c><c r="B2" t="str"><f>""</f><v/></c>"#), "value / 3");
    assert!(with_cell(r#"<c r="A2"><f>1+2</f><v/></c>"#).starts_with("error: cell A2 has a formula but no saved"));
    assert!(with_cell(r#"<c r="A2" t="e"><v>#DIV/0!</v></c>"#).starts_with("error: cell A2 shows the error #DIV/0!"));
}

#[test]
fn the_table_may_start_anywhere() {
    let bytes = workbook(|sheet| {
        sheet.write_row(3, 2, ["name ", "zip"]).unwrap().write_row(5, 2, ["Ada", "00501"]).unwrap();
    });
    assert_eq!(table(&bytes), "name¦zip / Ada¦00501");
    assert_eq!(read("data.xlsx", &bytes, None).unwrap().rows[0].line, 6);
}

#[test]
fn the_sheet_is_the_named_one_or_the_first_visible_with_data() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Blank").unwrap().set_active(true);
    for name in ["Hidden", "Quotes", "Übung"] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap().set_hidden(name == "Hidden");
        sheet.write_column(0, 0, ["from", name]).unwrap();
    }
    let bytes = workbook.save_to_buffer().unwrap();
    let sheet = |name| outcome(read("data.xlsx", &bytes, name));
    assert_eq!(sheet(None), "from / Quotes");
    assert_eq!(sheet(Some("übung")), "from / Übung");
    assert_eq!(sheet(Some("HIDDEN")), "from / Hidden");
    assert_eq!(sheet(Some("Qoutes")), "error: there is no sheet \"Qoutes\"; did you mean `Quotes`?");
    assert!(sheet(Some("blank")).starts_with("error: sheet \"Blank\": there are no rows"));
    assert_eq!(read("data.csv", b"a\n1", Some("x")), Err(SheetError::SheetOfText("x".into())));
}

#[test]
fn a_cover_sheet_is_not_taken_for_the_data() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_column(0, 0, ["Exported from the shop", "Ask Ada"]).unwrap();
    workbook.add_worksheet().write_column(0, 0, ["zip", "00501"]).unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    let cover = SheetError::CoverSheet { name: "Sheet1".into(), next: "Sheet2".into() };
    assert_eq!(read("data.xlsx", &bytes, None), Err(cover));
    assert_eq!(outcome(read("data.xlsx", &bytes, Some("Sheet1"))), "Exported from the shop / Ask Ada");
}

#[test]
fn a_stray_cell_in_the_far_corner_is_named() {
    let bytes = workbook(|sheet| _ = sheet.write(1, 0, 1).unwrap().write(1_048_575, 16_383, "x").unwrap());
    assert!(
        table(&bytes).starts_with("error: line 1048576 is longer than the header on line 1: \"x\" is in column XFD")
    );
}

#[test]
fn other_formats_say_how_to_save() {
    for name in ["a.xls", "a.ODS", "a.numbers"] {
        assert!(outcome(read(name, b"", None)).ends_with("save it as .xlsx or CSV"));
    }
    assert_eq!(read("a.xlsx", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", None), Err(SheetError::EncryptedOrOld));
    let bytes = number(1.0, &Format::new());
    assert!(matches!(read("a.xlsx", &bytes[..500], None), Err(SheetError::Damaged(_))));
    assert_eq!(outcome(read("renamed.csv", &bytes, None)), "value / 1");
}
