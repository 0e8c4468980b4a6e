//! Grey histograms, and OpenCV's three measures of how alike two are.

use crate::{Picture, PixelRect};

const BINS: usize = 256;

/// The grey levels of some pixels, scaled to a length of 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Histogram([f64; BINS]);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Similarity {
    /// From -1 to 1, which is the same.
    pub correlation: f64,
    /// From 0, which is the same. Levels that the first picture lacks don't count.
    pub chi_square: f64,
    /// From 0, which is no level in common, up to at most 16.
    pub intersection: f64,
}

impl Histogram {
    pub fn of(picture: &Picture) -> Histogram {
        Histogram::of_part(picture, PixelRect::square(0, 0, u32::MAX))
    }

    pub fn of_part(picture: &Picture, area: PixelRect) -> Histogram {
        let area = area.clipped(picture.width(), picture.height());
        let mut counts = [0u32; BINS];
        for y in area.y..area.bottom() {
            picture.row(y, area.right())[area.x as usize..].iter().for_each(|&colour| counts[grey(colour)] += 1);
        }
        let length = counts.iter().map(|&count| f64::from(count).powi(2)).sum::<f64>().sqrt().max(1.0);
        Histogram(counts.map(|count| f64::from(count) / length))
    }

    /// As `cv2.compareHist(self, other, ..)` gives them.
    pub fn similarity(&self, other: &Histogram) -> Similarity {
        let sum = |term: &dyn Fn(f64, f64) -> f64| self.0.iter().zip(&other.0).map(|(&a, &b)| term(a, b)).sum::<f64>();
        let (our_mean, their_mean) = (sum(&|a, _| a) / BINS as f64, sum(&|_, b| b) / BINS as f64);
        let variations = sum(&|a, _| (a - our_mean).powi(2)) * sum(&|_, b| (b - their_mean).powi(2));
        let covariation = sum(&|a, b| (a - our_mean) * (b - their_mean));
        Similarity {
            correlation: if variations > f64::EPSILON { covariation / variations.sqrt() } else { 1.0 },
            chi_square: sum(&|a, b| if a > 0.0 { (a - b).powi(2) / a } else { 0.0 }),
            intersection: sum(&f64::min),
        }
    }
}

/// BT.601, in OpenCV's fixed point: a level that rounds the other way would land in another bin.
fn grey([red, green, blue]: [u8; 3]) -> usize {
    (usize::from(red) * 9798 + usize::from(green) * 19235 + usize::from(blue) * 3735 + (1 << 14)) >> 15
}
