//! Explaining why a cell of pixels differs, from the patch around it.
//!
//! A shift moves a whole neighbourhood one way, and a new glyph doesn't. So both pictures are moved towards each
//! other by each possible shift, and the misfit that remains is weighed against the contrast nearby.

use std::array::from_fn;

use crate::shift::Shift;

/// The side of the squares that are explained one at a time.
pub(crate) const CELL: usize = 2;
/// The side of the square that one shift must fit: wide enough to tell an 8 from a 3 that moved, and narrow enough
/// for text to move differently from the box around it.
const WINDOW: usize = CELL + 4;
/// Shifting and smoothing each read one pixel beyond the window.
const REACH: usize = 2;
pub(crate) const SIDE: usize = WINDOW + 2 * REACH;
pub(crate) const MARGIN: usize = (SIDE - CELL) / 2;

/// The weight of each neighbour in smoothing. Anti-aliasing trades ink between neighbours, which this cancels.
const SMOOTHING: f32 = 0.18;
/// A shift is believed only if it leaves at most this share of the misfit.
const IMPROVEMENT: f32 = 0.9;
/// A plain edge that shifted leaves at most this share.
const CLEAN: f32 = 0.35;
/// A misfit of up to this many levels is rounding.
const ROUNDING: f32 = 1.0;
/// Neighbours that differ by this share of the local contrast form an edge.
const EDGE: f32 = 0.3;
/// In a tint, at least this share of the change is net: all lighter or all darker.
const ONE_SIDED: f32 = 0.9;

/// From the most innocent to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// A shift or anti-aliasing.
    Rendering,
    /// The same shapes, a little lighter or darker.
    Tint,
    Unexplained,
}

type Levels = [[f32; SIDE]; SIDE];

/// One colour channel of both pictures around a cell. Channels are explained apart because LCD text shifts them
/// apart. What is masked or outside is NaN: anything may slide in from there.
pub(crate) struct Patch {
    pub(crate) expected: Levels,
    pub(crate) actual: Levels,
}

impl Patch {
    pub(crate) const UNKNOWN: Self = Self { expected: [[f32::NAN; SIDE]; SIDE], actual: [[f32::NAN; SIDE]; SIDE] };

    /// `likely` is tried first, and becomes the shift that fits: neighbours tend to move together.
    pub(crate) fn explain(&self, likely: &mut Shift) -> Cause {
        let (expected, actual) = (Range::of(&self.expected), Range::of(&self.actual));
        let contrast = expected.span().max(actual.span());
        if expected.gap_to(actual) > ROUNDING {
            return Cause::Unexplained;
        }
        let (unmoved, worst_at) = self.worst_misfit(Shift::NONE);
        let anchored = self.has_unmoved_edge(contrast);
        let fits = |&shift: &Shift| {
            let allowed = (shift.tolerance(anchored) * contrast).max(ROUNDING).min(IMPROVEMENT * unmoved);
            // Most shifts fail where standing still failed worst, which is cheap to check.
            self.misfit_at(shift, worst_at) <= allowed && self.worst_misfit(shift).0 <= allowed
        };
        if let Some(shift) = std::iter::once(*likely).chain(Shift::all()).find(fits) {
            *likely = shift;
            Cause::Rendering
        } else if unmoved > (Shift::NONE.tolerance(anchored) * contrast).max(ROUNDING) {
            Cause::Unexplained
        } else if self.is_one_sided() {
            Cause::Tint
        } else {
            Cause::Rendering
        }
    }

    /// Whether a shift accounts for nearly all of the difference.
    pub(crate) fn is_clean_shift(&self) -> bool {
        let allowed = (CLEAN * self.worst_misfit(Shift::NONE).0).max(ROUNDING);
        std::iter::once(Shift::NONE).chain(Shift::all()).any(|shift| self.worst_misfit(shift).0 <= allowed)
    }

    /// The largest misfit in the window, and its place there.
    fn worst_misfit(&self, shift: Shift) -> (f32, (usize, usize)) {
        let differences = self.differences::<{ WINDOW + 2 }>(shift, (0, 0));
        let mut worst = (0.0, (0, 0));
        for (y, rows) in differences.windows(3).enumerate() {
            let columns: [f32; WINDOW + 2] = from_fn(|x| smooth([rows[0][x], rows[1][x], rows[2][x]]));
            for x in 0..WINDOW {
                let misfit = smooth([columns[x], columns[x + 1], columns[x + 2]]).abs();
                if misfit > worst.0 {
                    worst = (misfit, (x, y));
                }
            }
        }
        worst
    }

    fn misfit_at(&self, shift: Shift, place: (usize, usize)) -> f32 {
        let [above, level, below] = self.differences::<3>(shift, place);
        smooth([smooth(above), smooth(level), smooth(below)]).abs()
    }

    /// The differences in a square that starts one pixel before a place in the window. Each picture moves half of
    /// the way, so that interpolation blurs both alike.
    fn differences<const N: usize>(&self, shift: Shift, (left, top): (usize, usize)) -> [[f32; N]; N] {
        let (across, down) = (shift.x.length() / 2.0, shift.y.length() / 2.0);
        let mut differences = [[0.0; N]; N];
        for (y, row) in differences.iter_mut().enumerate() {
            let gaps = |dx: isize, dy: isize| -> [f32; N] {
                let run = |levels: &Levels, sign: isize| -> [f32; N] {
                    let row = &levels[(top + y + 1).wrapping_add_signed(sign * dy)];
                    let run = &row[(left + 1).wrapping_add_signed(sign * dx)..][..N];
                    from_fn(|x| run[x])
                };
                let (expected, actual) = (run(&self.expected, -1), run(&self.actual, 1));
                from_fn(|x| actual[x] - expected[x])
            };
            let (dx, dy) = (shift.x.direction(), shift.y.direction());
            let (here, beside, below, diagonal) = (gaps(0, 0), gaps(dx, 0), gaps(0, dy), gaps(dx, dy));
            for x in 0..N {
                let gap = blend(blend(here[x], beside[x], across), blend(below[x], diagonal[x], across), down);
                row[x] = if gap.is_nan() { 0.0 } else { gap };
            }
        }
        differences
    }

    /// Whether an upright edge nearby stayed exactly as it was, as the glyphs beside a changed digit do.
    fn has_unmoved_edge(&self, contrast: f32) -> bool {
        let unmoved: [bool; SIDE] = from_fn(|x| (0..SIDE).all(|y| self.expected[y][x] == self.actual[y][x]));
        let is_edge = |x: usize| self.expected.iter().any(|row| (row[x] - row[x - 1]).abs() >= EDGE * contrast);
        (1..SIDE).any(|x| unmoved[x - 1] && unmoved[x] && is_edge(x))
    }

    fn is_one_sided(&self) -> bool {
        let differences = self.differences::<{ WINDOW + 2 }>(Shift::NONE, (0, 0));
        let gaps = differences.as_flattened();
        gaps.iter().sum::<f32>().abs() >= ONE_SIDED * gaps.iter().map(|gap| gap.abs()).sum::<f32>()
    }
}

fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

fn smooth([before, here, after]: [f32; 3]) -> f32 {
    here * (1.0 - 2.0 * SMOOTHING) + (before + after) * SMOOTHING
}

/// The darkest and lightest known levels.
#[derive(Clone, Copy)]
struct Range(f32, f32);

impl Range {
    fn of(levels: &Levels) -> Self {
        let (mut least, mut most) = ([f32::MAX; SIDE], [f32::MIN; SIDE]);
        // Column by column, and with comparisons that pass over NaN, this compiles to vector code.
        for row in levels {
            for x in 0..SIDE {
                least[x] = if row[x] < least[x] { row[x] } else { least[x] };
                most[x] = if row[x] > most[x] { row[x] } else { most[x] };
            }
        }
        Self(least.into_iter().fold(f32::MAX, f32::min), most.into_iter().fold(f32::MIN, f32::max))
    }

    fn span(self) -> f32 {
        self.1 - self.0
    }

    fn gap_to(self, other: Self) -> f32 {
        (self.0 - other.1).max(other.0 - self.1)
    }
}
