//! How two grids that lie on each other still differ.

use std::array::from_fn;

use super::grid::{Colour, Grid};

/// A patch that is this much lighter or darker, or this far off in hue, has another colour.
const OTHER_SHADE: f32 = 36.0;
const OTHER_HUE: f32 = 24.0;
/// The side of a patch, in cells. Resampling and compression even out over it.
const PATCH: usize = 4;
/// A template is tinted if this share of its patches have another colour.
const TINTED: f32 = 0.03;

/// The change in each cell.
pub(super) struct Misfit(pub Grid);

pub(super) fn largest(change: Colour) -> f32 {
    change.iter().fold(0.0, |most, change| change.abs().max(most))
}

/// The part of a change that all channels don't share.
pub(super) fn change_of_hue([red, green, blue]: Colour) -> f32 {
    largest([red - green, green - blue, blue - red])
}

impl Misfit {
    pub fn between(expected: &Grid, actual: &Grid) -> Misfit {
        let pairs = expected.cells.iter().zip(&actual.cells);
        let cells = pairs.map(|(expected, actual)| from_fn(|at| actual[at] - expected[at])).collect();
        Misfit(Grid { columns: expected.columns, rows: expected.rows, cells })
    }

    /// In levels, over two cells each way, which an edge that is drawn a little differently cancels out in.
    pub fn worst_detail(&self) -> f32 {
        self.0.blurred(2).cells.into_iter().map(largest).fold(0.0, f32::max)
    }

    pub fn is_tinted(&self) -> bool {
        let patches = self.0.blurred(PATCH).cells;
        let is_other = |change: &&Colour| largest(**change) > OTHER_SHADE || change_of_hue(**change) > OTHER_HUE;
        patches.iter().filter(is_other).count() as f32 > TINTED * patches.len() as f32
    }
}
