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
