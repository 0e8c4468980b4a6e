//! Replacing stretches of a text.

use std::ops::Range;

pub type Splice = (Range<usize>, String);

/// The part of `text` that is `within`, with the splices made. Where two overlap, the text of both is taken out.
pub fn spliced(text: &str, within: Range<usize>, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut result, mut at) = (String::new(), within.start);
    for (span, new) in splices {
        result.extend([&text[at..span.start.max(at)], &new]);
        at = at.max(span.end);
    }
    result + &text[at..within.end]
}

/// What would part a neighbour from the thing at this place: a line break and its indent if it begins a line, else a space.
pub fn gap_before(text: &str, place: usize) -> &str {
    let before = &text[..place];
    let line_break = before.rfind('\n').map(|at| before[..at].strip_suffix('\r').map_or(at, str::len));
    line_break.map(|at| &before[at..]).filter(|gap| gap.trim().is_empty()).unwrap_or(" ")
}
