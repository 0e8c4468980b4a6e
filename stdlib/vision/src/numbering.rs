//! Numbering the parts of a picture, so that a model can choose among them.

use image::imageops::{FilterType, resize};

use crate::{Picture, PixelRect};

/// Three cells across and five down, from the top left.
const DIGITS: [u16; 10] = [0x7b6f, 0x2c97, 0x73e7, 0x73cf, 0x5bc9, 0x79cf, 0x79ef, 0x7249, 0x7bef, 0x7bcf];
const CELL: u32 = 3;
const BADGE: [u32; 2] = [5 * CELL, 7 * CELL];
const MARK: [u8; 3] = [0xd0, 0x10, 0x70];
/// The side of each place in a line-up, and the space around it.
const BOOTH: u32 = 112;
const GAP: u32 = 28;

impl Picture {
    /// Scaled up or down until its longer side is this long.
    pub fn enlarged_to(&self, side: u32) -> Picture {
        let scaled = |length: u32| {
            (u64::from(length) * u64::from(side) / u64::from(self.width().max(self.height()).max(1))).max(1)
        };
        self.resized(scaled(self.width()) as u32, scaled(self.height()) as u32)
    }

    pub(crate) fn resized(&self, width: u32, height: u32) -> Picture {
        let resized = resize(self.as_rgb(), width, height, FilterType::Triangle);
        Picture::from_fn(width, height, |x, y| resized.get_pixel(x, y).0)
    }

    /// Outlines an area, with a digit at its corner that hides none of it if there is room.
    pub fn number(&mut self, area: PixelRect, digit: usize) {
        let (x, y, width, height) =
            (area.x.saturating_sub(2), area.y.saturating_sub(2), area.width + 4, area.height + 4);
        let sides = [(x, y, width, 2), (x, y + height - 2, width, 2), (x, y, 2, height), (x + width - 2, y, 2, height)];
        sides.into_iter().for_each(|(x, y, width, height)| self.fill(PixelRect { x, y, width, height }, MARK));
        let y = y.checked_sub(BADGE[1]).unwrap_or(y + height);
        self.fill(PixelRect { x, y, width: BADGE[0], height: BADGE[1] }, MARK);
        for cell in (0..15).filter(|cell| DIGITS[digit % 10] >> (14 - cell) & 1 == 1) {
            let (x, y) = (x + (1 + cell % 3) * CELL, y + (1 + cell / 3) * CELL);
            self.fill(PixelRect { x, y, width: CELL, height: CELL }, [0xff; 3]);
        }
    }

    /// Pictures side by side at one size, numbered from 1.
    pub fn line_up(pictures: &[Picture]) -> Picture {
        let booths: Vec<Picture> = pictures.iter().map(|it| it.enlarged_to(BOOTH)).collect();
        let colour_at = |x: u32, y: u32| {
            booths.get((x / (BOOTH + GAP)) as usize)?.pixel((x % (BOOTH + GAP)).checked_sub(GAP)?, y.checked_sub(GAP)?)
        };
        let width = booths.len() as u32 * (BOOTH + GAP) + GAP;
        let mut row = Picture::from_fn(width, BOOTH + 2 * GAP, |x, y| colour_at(x, y).unwrap_or([0xff; 3]));
        for (place, booth) in booths.iter().enumerate() {
            let x = GAP + place as u32 * (BOOTH + GAP);
            row.number(PixelRect { x, y: GAP, width: booth.width(), height: booth.height() }, place + 1);
        }
        row
    }
}
