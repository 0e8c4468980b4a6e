//! How one square of the screen differs between two photos.

use truetap_driver::Rect;
use truetap_vision::{Histogram, PixelRect, Similarity, changed_tiles, distance};

use crate::Photo;

/// A pixel that is nearer to what it was has not changed.
const INVISIBLE: u8 = 3;

/// Why a change is no effect of the tap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Discount {
    Moving,
    Recurring,
    Pressed,
    /// The outline speaks for this place, and shows no effect.
    Explained,
}

impl Discount {
    pub fn reason(self) -> &'static str {
        match self {
            Discount::Moving => "it was moving anyway",
            Discount::Recurring => "it changes again and again by itself",
            Discount::Pressed => "hover, press or focus styling",
            Discount::Explained => "the tree shows that the tap did not cause it",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tile {
    pub rect: Rect,
    pub histograms: Similarity,
    /// The share of its pixels that differ where they stand, which a histogram can't see.
    pub position: f64,
    pub discount: Option<Discount>,
}

impl Tile {
    /// Those that visibly differ.
    pub fn between(before: &Photo, after: &Photo) -> Vec<Tile> {
        let measure = |tile: PixelRect| {
            let [then, now] = [before, after].map(|photo| Histogram::of_part(&photo.picture, tile));
            let differs = |&(x, y): &(u32, u32)| {
                let pair = before.picture.pixel(x, y).zip(after.picture.pixel(x, y));
                pair.is_none_or(|(then, now)| distance(then, now) > INVISIBLE)
            };
            let position = tile.points().filter(differs).count() as f64 / tile.area() as f64;
            Tile { rect: before.points_of(tile), histograms: then.similarity(&now), position, discount: None }
        };
        changed_tiles(&before.picture, &after.picture).into_iter().map(measure).collect()
    }

    /// Whether it shows something else now, and not the same things in other places.
    pub(super) fn is_replaced(&self) -> bool {
        let Similarity { correlation, chi_square, intersection } = self.histograms;
        correlation < 0.5 && chi_square > 0.5 && intersection < 0.5 && self.position > 0.5
    }
}
