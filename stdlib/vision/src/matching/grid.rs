//! A part of a picture, as the mean colours of a few cells.

use std::array::from_fn;

pub(super) type Colour = [f32; 3];

#[derive(Clone)]
pub(super) struct Grid {
    pub columns: usize,
    pub rows: usize,
    pub cells: Vec<Colour>,
}

pub(super) fn mean_of(colours: impl Iterator<Item = Colour>) -> Colour {
    let add = |(sum, count): (Colour, f32), colour: Colour| (from_fn(|at| sum[at] + colour[at]), count + 1.0);
    let (sum, count) = colours.fold(([0.0; 3], 0.0), add);
    sum.map(|sum| sum / count.max(1.0))
}

/// The widest range of levels in any channel.
pub(super) fn contrast_of(colours: impl Iterator<Item = Colour> + Clone) -> f32 {
    let range = |at: usize| {
        let levels = colours.clone().map(|colour| colour[at]);
        levels.clone().fold(f32::MIN, f32::max) - levels.fold(f32::MAX, f32::min)
    };
    range(0).max(range(1)).max(range(2))
}

/// The columns and rows of about so many cells over an area, each at least `finest` pixels a side if that leaves four.
pub(super) fn shape_of(width: f64, height: f64, cells: f64, finest: f64) -> (usize, usize) {
    let side = (width * height / cells).sqrt().max(finest);
    let along = |length: f64| ((length / side).round() as usize).max(4);
    (along(width), along(height))
}

impl Grid {
    pub fn mean(&self) -> Colour {
        mean_of(self.cells.iter().copied())
    }

    pub fn contrast(&self) -> f32 {
        contrast_of(self.cells.iter().copied())
    }

    /// The standard deviation of each channel.
    pub fn spread(&self) -> Colour {
        let mean = self.mean();
        mean_of(self.cells.iter().map(|cell| from_fn(|at| (cell[at] - mean[at]).powi(2)))).map(f32::sqrt)
    }

    /// From -1 to 1, whatever the brightness and contrast of each; 0 if either is even.
    pub fn correlation(&self, other: &Grid) -> f32 {
        let (our_mean, their_mean) = (self.mean(), other.mean());
        let (mut both, mut ours, mut theirs) = ([0.0; 3], [0.0; 3], [0.0; 3]);
        for (our, their) in self.cells.iter().zip(&other.cells) {
            for at in 0..3 {
                let (our, their) = (our[at] - our_mean[at], their[at] - their_mean[at]);
                both[at] += our * their;
                ours[at] += our * our;
                theirs[at] += their * their;
            }
        }
        let [both, ours, theirs] = [both, ours, theirs].map(|sums| sums.iter().sum::<f32>());
        if ours.min(theirs) < 0.1 * self.cells.len() as f32 { 0.0 } else { (both / (ours * theirs).sqrt()).min(1.0) }
    }

    /// The mean of each square of `side` cells, one starting at every cell.
    pub fn blurred(&self, side: usize) -> Grid {
        let (columns, rows) = (self.columns + 1 - side, self.rows + 1 - side);
        let square = |index: usize| {
            let (left, top) = (index % columns, index / columns);
            mean_of((top..top + side).flat_map(|y| &self.cells[y * self.columns + left..][..side]).copied())
        };
        Grid { columns, rows, cells: (0..columns * rows).map(square).collect() }
    }
}
