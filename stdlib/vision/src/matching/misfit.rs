//! How two grids that lie on each other still differ.

use std::array::from_fn;

use super::grid::{Colour, Grid, contrast_of};

/// A patch that is this much lighter or darker, or this far off in hue, has another colour.
const OTHER_SHADE: f32 = 36.0;
const OTHER_HUE: f32 = 24.0;
/// The side of a patch, in cells. Resampling and compression even out over it.
const PATCH: usize = 4;
/// A template is tinted if this share of its patches have another colour.
const TINTED: f32 = 0.03;
/// A redrawn edge is off by less than this share of the template's contrast.
const REDRAWN: f32 = 0.36;
/// Redrawing moves every edge. One place that is off by so much more than all the rest shows something else.
const LONE_FACTOR: f32 = 1.5;
const LONE_SLACK: f32 = 0.06;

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

    /// Whether some detail, such as a digit, is another one and not just drawn anew.
    pub fn has_other_detail(&self, expected: &Grid) -> bool {
        // An edge that is drawn a little differently cancels out over two cells.
        let (Grid { columns, rows, cells }, drawn) = (self.0.blurred(2), expected.blurred(2));
        let contrast = expected.contrast().max(1.0);
        let detail = |at: usize| largest(cells[at]) / contrast;
        let worst = (0..cells.len()).max_by(|&one, &other| detail(one).total_cmp(&detail(other))).unwrap_or(0);
        let glyph = (columns.min(rows) / 3).max(2);
        let is_apart =
            |at: &usize| (at % columns).abs_diff(worst % columns).max((at / columns).abs_diff(worst / columns)) > glyph;
        let rest = || (0..cells.len()).filter(is_apart);
        // An even margin fits however the middle is drawn.
        let is_rest_telling = contrast_of(rest().map(|at| drawn.cells[at])) >= drawn.contrast() / 2.0;
        let usual = rest().map(detail).fold(0.0, f32::max);
        detail(worst) > REDRAWN || (is_rest_telling && detail(worst) > LONE_SLACK + LONE_FACTOR * usual)
    }

    pub fn is_tinted(&self) -> bool {
        let patches = self.0.blurred(PATCH).cells;
        let is_other = |change: &&Colour| largest(**change) > OTHER_SHADE || change_of_hue(**change) > OTHER_HUE;
        patches.iter().filter(is_other).count() as f32 > TINTED * patches.len() as f32
    }
}
