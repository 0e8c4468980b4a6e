//! Comparing two pictures.

use crate::marks::{Mark, Marks};
use crate::overlap::mark_changes;
use crate::{Diff, Picture, PixelRect};

/// A box that moves by part of a pixel covers one more row or column, or one fewer.
const SIZE_SLACK: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DiffOptions {
    /// Left out of both pictures.
    pub masks: Vec<PixelRect>,
    /// How many changed pixels still pass. None by default.
    pub max_pixels: Option<u64>,
}

/// Compares two pictures, laid corner on corner. Anti-aliasing, shifts of up to a pixel and a few faint pixels
/// pass; a changed digit, one sharply changed pixel or a faint tint over an area doesn't.
pub fn compare(expected: &Picture, actual: &Picture, options: &DiffOptions) -> Diff {
    let sizes = [expected, actual].map(|picture| (picture.width(), picture.height()));
    let sizes_differ = expected.width().abs_diff(actual.width()) > SIZE_SLACK
        || expected.height().abs_diff(actual.height()) > SIZE_SLACK;
    let (width, height) = (expected.width().min(actual.width()), expected.height().min(actual.height()));

    let mut marks = Marks::new(actual.width(), actual.height());
    if sizes_differ {
        marks.fill(PixelRect::square(width, 0, u32::MAX), Mark::Changed);
        marks.fill(PixelRect::square(0, height, u32::MAX), Mark::Changed);
    }
    options.masks.iter().for_each(|&mask| marks.fill(mask, Mark::Masked));
    let allowed = options.max_pixels.unwrap_or(0);
    mark_changes(expected, actual, allowed, &mut marks);

    let (found, mut regions) = match marks.count(Mark::Changed) {
        0 => (0, Vec::new()),
        found => (found, marks.regions()),
    };
    let lost = if sizes_differ { parts_beyond(expected, width, height) } else { Vec::new() };
    let changed_pixels = found + lost.iter().map(|part| part.area()).sum::<u64>();
    regions.extend(lost);
    let comparable = !sizes_differ && !expected.is_empty() && !actual.is_empty();
    let same = comparable && changed_pixels <= allowed;
    Diff { same, changed_pixels, regions, sizes_differ, sizes, max_pixels: options.max_pixels, marks }
}

fn parts_beyond(picture: &Picture, width: u32, height: u32) -> Vec<PixelRect> {
    let right = PixelRect { x: width, y: 0, width: picture.width() - width, height };
    let below = PixelRect { x: 0, y: height, width: picture.width(), height: picture.height() - height };
    [right, below].into_iter().filter(|part| part.area() > 0).collect()
}
