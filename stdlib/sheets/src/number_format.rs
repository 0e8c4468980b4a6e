//! A workbook's numbers and dates as the spreadsheet shows them.

use calamine::NumberFormat;
use ssfmt::{DateSystem, FormatOptions};

const GENERAL: &str = "General";
const ISO_DATE: &str = "yyyy-mm-dd";
/// Excel keeps 15 digits of a number.
const EXACT_BELOW: f64 = 1e15;

pub(crate) struct Formatter {
    pub code: String,
    /// `None` if the code can't be understood.
    parsed: Option<ssfmt::NumberFormat>,
    options: FormatOptions,
}

impl Formatter {
    pub fn new(format: Option<&NumberFormat>, has_1904_epoch: bool) -> Self {
        let code = format.map_or(GENERAL, portable_code);
        let date_system = if has_1904_epoch { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        Self { code: code.to_owned(), parsed: ssfmt::NumberFormat::parse(code).ok(), options }
    }

    /// `None` where Excel fills the cell with `#`, or the format is unknown.
    pub fn show(&self, number: f64) -> Option<String> {
        let is_whole = number.fract() == 0.0;
        // Excel would shorten a phone number or an EAN to 4.00638E+12, which nobody means.
        if self.code == GENERAL && is_whole && number.abs() < EXACT_BELOW {
            return Some((number as i64).to_string());
        }
        let format = self.parsed.as_ref()?;
        let is_date = format.is_date_format();
        // Excel rounds in decimal: 1.005 shows as 1.01, though the nearest float is just below it.
        let number = if is_whole || is_date { number } else { number * (1.0 + 2.0 * f64::EPSILON) };
        let text = format.try_format(number, &self.options).ok()?;
        // Accounting formats align with spaces.
        (!is_date || !text.is_empty()).then(|| text.trim().to_owned())
    }
}

/// The format's code, with a fixed one in place of those that follow the computer's region.
fn portable_code(format: &NumberFormat) -> &str {
    let code = format.format_code.as_str();
    let lower = code.to_ascii_lowercase();
    let is_undefined = lower == "general" || lower.is_empty();
    match format.format_id.unwrap_or(0) {
        14 => ISO_DATE,
        22 => "yyyy-mm-dd hh:mm",
        47 => "mm:ss.0",
        5 | 6 if is_undefined => "#,##0",
        7 | 8 if is_undefined => "#,##0.00",
        32 if is_undefined => "hh:mm",
        33 if is_undefined => "hh:mm:ss",
        27..=36 | 50..=58 if is_undefined => ISO_DATE,
        _ if lower.starts_with("[$-f800]") || lower.starts_with("[$-x-sysdate]") => ISO_DATE,
        _ if lower.starts_with("[$-f400]") || lower.starts_with("[$-x-systime]") => "hh:mm:ss",
        _ if is_undefined || code == "@" => GENERAL,
        _ => code,
    }
}
