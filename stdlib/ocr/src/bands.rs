//! Cutting a picture down for detection, whose cost goes by area. Most of a screen is stretches in which nothing
//! changes: they part it into bands, and within a band they are closed up.

use std::ops::Range;

use imageproc::image::RgbImage;

/// Neighbours that differ by no more than this are a gradient or noise, not the edge of a letter.
const FAINT: u8 = 6;
/// How many still rows are left above and below what changes, and still columns beside it.
const ROW_MARGIN: usize = 8;
const COLUMN_MARGIN: usize = 24;
/// The detector takes sides in multiples of this.
pub(crate) const SIDE_STEP: usize = 32;
/// A taller band is read in windows that overlap, which bounds the memory.
const TALLEST: usize = 1024;
const OVERLAP: usize = 128;

pub(crate) struct Band {
    pub image: RgbImage,
    /// The picture's row at which it starts, and the picture's column for each of its own.
    pub top: usize,
    pub columns: Vec<usize>,
    /// The picture's rows that it answers for: a line belongs to the window that has its middle.
    pub own_rows: Range<usize>,
}

fn differ(one: &[u8], other: &[u8]) -> bool {
    one.iter().zip(other).fold(0, |most, (a, b)| most.max(a.abs_diff(*b))) > FAINT
}

/// The stretches that hold every change, each with its margin.
fn around_changes(changes: impl Iterator<Item = usize>, margin: usize, length: usize) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for change in changes {
        let (start, end) = (change.saturating_sub(margin), (change + margin).min(length));
        match stretches.last_mut().filter(|last| start <= last.end) {
            Some(last) => last.end = end,
            None => stretches.push(start..end),
        }
    }
    stretches
}

/// Where a row differs from the last that did, so that an edge counts however soft it is.
fn changing_rows<'a>(rows: &'a [&[u8]]) -> impl Iterator<Item = usize> + 'a {
    let mut last = 0;
    (1..rows.len()).filter(move |&y| differ(rows[last], rows[y]).then(|| last = y).is_some())
}

fn changing_columns(rows: &[&[u8]]) -> impl Iterator<Item = usize> {
    /// Columns are compared with those this far off as well, for soft edges.
    const REACHES: [usize; 2] = [1, 4];
    let mut steps = vec![0u8; rows[0].len()];
    for (row, reach) in rows.iter().flat_map(|row| REACHES.map(|reach| (row, (reach * 3).min(row.len())))) {
        for ((step, here), before) in steps[reach..].iter_mut().zip(&row[reach..]).zip(*row) {
            *step = (*step).max(here.abs_diff(*before));
        }
    }
    (0..steps.len() / 3).filter(move |x| steps[x * 3..][..3].iter().any(|step| *step > FAINT))
}

/// Each window's rows, and those that it answers for.
fn windows(rows: Range<usize>) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let step = if rows.len() <= TALLEST { TALLEST } else { TALLEST - 2 * OVERLAP };
    rows.clone().step_by(step).map(move |start| {
        let own = start..(start + step).min(rows.end);
        (start.saturating_sub(OVERLAP).max(rows.start)..(own.end + OVERLAP).min(rows.end), own)
    })
}

pub(crate) fn bands_of(image: &RgbImage) -> impl Iterator<Item = Band> {
    let (width, rows) = (image.width() as usize, image.as_raw().chunks(image.width() as usize * 3).collect::<Vec<_>>());
    let stretches = around_changes(changing_rows(&rows), ROW_MARGIN, rows.len());
    stretches.into_iter().flat_map(windows).filter_map(move |(window, own_rows)| {
        let rows = &rows[window.clone()];
        let kept = around_changes(changing_columns(rows), COLUMN_MARGIN, width);
        let pieces = rows.iter().flat_map(|row| kept.iter().map(|span| &row[span.start * 3..span.end * 3]));
        let pixels = pieces.collect::<Vec<_>>().concat();
        let columns: Vec<usize> = kept.into_iter().flatten().collect();
        let image = RgbImage::from_raw(columns.len() as u32, rows.len() as u32, pixels)?;
        (!columns.is_empty()).then_some(Band { image, top: window.start, columns, own_rows })
    })
}
