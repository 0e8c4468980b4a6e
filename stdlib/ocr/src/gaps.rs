//! The blank stretches along a line, which tell the items of a menu from the words of a sentence.

use std::ops::Range;

use imageproc::image::RgbImage;
use truetap_vision::distance;

/// The columns between two marks in which nothing is drawn.
pub(crate) fn gaps_in(line: &RgbImage) -> Vec<Range<u32>> {
    // An underline, or the edge of a button, runs along the top or the bottom.
    let rows = line.height() / 4..line.height() - line.height() / 4;
    let contrast_at = |x: u32| {
        let first = line[(x, rows.start)].0;
        let down = rows.clone().map(|y| distance(first, line[(x, y)].0));
        down.chain([distance(first, line[(x.saturating_sub(1), rows.start)].0)]).max().unwrap_or(0)
    };
    let contrasts: Vec<u8> = (0..line.width()).map(contrast_at).collect();
    let faint = contrasts.iter().max().map_or(0, |most| most / 5);
    let marks: Vec<u32> = (0..line.width()).filter(|x| contrasts[*x as usize] > faint).collect();
    marks.windows(2).map(|pair| pair[0] + 1..pair[1]).filter(|gap| !gap.is_empty()).collect()
}
