//! The outcome of a comparison, in words and as a picture.

use crate::marks::{Mark, Marks};
use crate::{Picture, PixelRect};

const CHANGED: [u8; 3] = [230, 0, 60];
const OUTLINE: [u8; 3] = [255, 140, 0];
const MASKED: [u8; 3] = [205, 220, 240];
/// Outlines stand this far off, so that a change of one pixel can be found and still be seen.
const OUTLINE_GAP: f64 = 4.0;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diff {
    pub same: bool,
    /// Without those that are masked or forgiven.
    pub changed_pixels: u64,
    /// The bounds of each cluster of changed pixels, then any part that the actual picture lacks.
    pub regions: Vec<PixelRect>,
    /// By more than the one pixel that a sub-pixel shift can add to a side. Such pictures are never the same.
    pub sizes_differ: bool,
    /// The expected one first.
    pub(crate) sizes: [(u32, u32); 2],
    pub(crate) max_pixels: Option<u64>,
    pub(crate) marks: Marks,
}

impl Diff {
    /// A clause for a message, such as "38 pixels changed in 7x12 at (52, 14)".
    pub fn describe(&self) -> String {
        let [(expected_width, expected_height), (width, height)] = self.sizes;
        if self.sizes_differ {
            return format!("the size changed from {expected_width}x{expected_height} to {width}x{height}");
        }
        let Some(largest) = self.regions.iter().max_by_key(|region| region.area()) else {
            return if self.same { "nothing changed" } else { "there are no pixels to compare" }.into();
        };
        let pixels = match self.changed_pixels {
            1 => "1 pixel".into(),
            count => format!("{count} pixels"),
        };
        let allowed = self.max_pixels.map(|limit| format!(" ({limit} allowed)")).unwrap_or_default();
        let among = match self.regions.len() {
            1 => String::new(),
            count => format!("{count} regions, the largest "),
        };
        let PixelRect { x, y, width, height } = largest;
        format!("{pixels} changed{allowed} in {among}{width}x{height} at ({x}, {y})")
    }

    /// `actual` faded to grey, with changed pixels in red, their regions outlined in orange and masks in blue.
    pub fn marked(&self, actual: &Picture) -> Picture {
        let mut marked = Picture::from_fn(actual.width(), actual.height(), |x, y| match self.marks.get(x, y) {
            Some(Mark::Changed) => CHANGED,
            Some(Mark::Masked) => MASKED,
            _ => actual.pixel(x, y).map_or(CHANGED, fade),
        });
        for region in &self.regions {
            let [x, y, width, height] = [region.x, region.y, region.width, region.height].map(f64::from);
            let (left, top) = (x - OUTLINE_GAP, y - OUTLINE_GAP);
            let (width, height) = (width + 2.0 * OUTLINE_GAP, height + 2.0 * OUTLINE_GAP);
            for side in [
                PixelRect::covering(left, top, width, 1.0),
                PixelRect::covering(left, top + height - 1.0, width, 1.0),
                PixelRect::covering(left, top, 1.0, height),
                PixelRect::covering(left + width - 1.0, top, 1.0, height),
            ] {
                marked.fill(side, OUTLINE);
            }
        }
        marked
    }
}

fn fade([red, green, blue]: [u8; 3]) -> [u8; 3] {
    let grey = (u32::from(red) * 3 + u32::from(green) * 6 + u32::from(blue)) / 10;
    [255 - ((255 - grey) * 3 / 10) as u8; 3]
}
