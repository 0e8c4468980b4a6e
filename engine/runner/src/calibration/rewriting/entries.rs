//! Adding and removing a written map's entries, in its own layout and around its comments.

use std::ops::Range;

use truetap_bindings::literals::Entry;

use crate::splice::Splice;

const SPACES: [char; 2] = [' ', '\t'];

/// `stays` has a flag for each entry, and `added` is source text.
pub fn rearranged(text: &str, entries: &[Entry], stays: &[bool], added: &[String]) -> Vec<Splice> {
    let Some(last) = entries.last() else { return Vec::new() };
    let (last_staying, last_stays) = (stays.iter().rposition(|stays| *stays), stays.last() == Some(&true));
    let (mut splices, mut removable) = (Vec::new(), entries.len());
    let at = |place: usize| place..place;
    match (added.is_empty(), line_break_before(text, last).zip(line_end_after(text, last))) {
        (true, _) if last.comma.is_none() => {
            splices
                .extend(last_staying.and_then(|it| entries[it].comma).map(|comma| (comma..comma + 1, String::new())));
        }
        (true, _) => {}
        (false, Some((line_break, line_end))) => {
            let lines: Vec<String> =
                added.iter().map(|entry| format!("{}{entry}", &text[line_break.clone()])).collect();
            splices.extend((last_stays && last.comma.is_none()).then(|| (at(last.value.span.end), ",".to_owned())));
            splices.push((at(line_end), lines.join(",") + if last.comma.is_some() { "," } else { "" }));
        }
        (false, None) if last_stays => splices.push((at(last.value.span.end), format!(", {}", added.join(", ")))),
        (false, None) => {
            splices.push((last.key_span.start..last.value.span.end, added.join(", ")));
            removable -= 1;
        }
    }
    for index in (0..removable).filter(|index| !stays[*index]) {
        let is_at_the_end = Some(index) > last_staying && removable == entries.len();
        splices.push((with_its_space(text, &entries[index], is_at_the_end), String::new()));
    }
    splices
}

fn end_of(entry: &Entry) -> usize {
    entry.comma.map_or(entry.value.span.end, |comma| comma + 1)
}

/// The line break and the indent, if the entry begins its line.
fn line_break_before(text: &str, entry: &Entry) -> Option<Range<usize>> {
    let before = text[..entry.key_span.start].trim_end_matches(SPACES).strip_suffix('\n')?;
    Some(before.strip_suffix('\r').unwrap_or(before).len()..entry.key_span.start)
}

/// The end of its line, if nothing but a comment follows it there.
fn line_end_after(text: &str, entry: &Entry) -> Option<usize> {
    let rest = &text[end_of(entry)..];
    let line = &rest[..rest.find(['\r', '\n'])?];
    (line.trim().is_empty() || line.trim().starts_with("//")).then(|| end_of(entry) + line.len())
}

fn with_its_space(text: &str, entry: &Entry, is_at_the_end: bool) -> Range<usize> {
    let (start, end) = (entry.key_span.start, end_of(entry));
    let next = text.len() - text[end..].trim_start_matches(SPACES).len();
    let ends_line = text[next..].starts_with(['\r', '\n']);
    match line_break_before(text, entry) {
        Some(line_break) if ends_line => line_break.start..next,
        None if ends_line || is_at_the_end => text[..start].trim_end_matches(SPACES).len()..end,
        _ => start..next,
    }
}
