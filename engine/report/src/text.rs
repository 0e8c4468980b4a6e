//! Text for people: made harmless, shortened, and the ways in which numbers and outcomes are put.

use truetap_evidence::CaseRecord;
use truetap_types::shortened;

/// One harmless line. Line breaks, other control characters and those that reorder text become escapes: `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if needs_escape(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// As [`printable`], but line breaks stay and tabs become spaces.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(&line.replace('\t', "    "))).collect::<Vec<_>>().join("\n")
}

fn needs_escape(character: char) -> bool {
    let reorders =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_line = matches!(character, '\u{2028}' | '\u{2029}');
    let not_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
    character.is_control() || reorders || breaks_line || not_xml
}

pub(crate) fn first_line(text: &str) -> String {
    printable(&shortened(text.lines().next().unwrap_or_default(), 200))
}

/// `failed: dead_tap`, or the verdict alone.
pub(crate) fn outcome(case: &CaseRecord) -> String {
    let verdict = case.verdict.name();
    case.reason.map_or_else(|| verdict.to_owned(), |reason| format!("{verdict}: {}", reason.name()))
}

/// `cases/cart.rhai:9`, or the file alone when the line is not known.
pub(crate) fn place(file: &str, line: u32) -> String {
    if line == 0 { printable(file) } else { format!("{}:{line}", printable(file)) }
}

pub(crate) fn duration(ms: u64) -> String {
    match ms {
        0..1000 => format!("{ms} ms"),
        1000..60_000 => format!("{}.{} s", ms / 1000, ms % 1000 / 100),
        _ => format!("{} min {} s", ms / 60_000, ms % 60_000 / 1000),
    }
}

/// Rounded down, so that only all is 100%.
pub(crate) fn percent(part: usize, whole: usize) -> String {
    (part * 1000).checked_div(whole).map_or_else(|| "n/a".to_owned(), |tenths| format!("{}%", tenths as f64 / 10.0))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_bidi_characters_become_escapes() {
        assert_eq!(printable("a\u{1b}[2J\r\n\u{9b}\u{202e}\0"), r"a\u{1b}[2J\r\n\u{9b}\u{202e}\u{0}");
        assert_eq!(printable_lines("a\r\n\tb\rc"), "a\n    b\\rc");
    }

    #[test]
    fn every_script_and_emoji_stays_as_it_is() {
        let text = "注文する \"שלום\" 👩‍👧 <b>\\</b>";
        assert_eq!(printable(text), text);
    }

    #[test]
    fn only_all_is_a_hundred_percent() {
        assert_eq!([percent(9999, 10_000), percent(3, 3), percent(0, 0)], ["99.9%", "100%", "n/a"]);
    }

    #[test]
    fn durations_use_the_unit_that_fits() {
        assert_eq!([999, 2310, 59_999, 125_000].map(duration), ["999 ms", "2.3 s", "59.9 s", "2 min 5 s"]);
    }
}
