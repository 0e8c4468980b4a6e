//! The sub-pixel shifts that a comparison forgives.

/// Browsers place glyphs at quarters of a pixel.
const STEPS_PER_PIXEL: i8 = 4;
/// The misfit that anti-aliasing leaves where nothing moved, as a share of the local contrast.
const ANTI_ALIASING: f32 = 0.11;
/// The further misfit at half a pixel, where a redrawn stroke is least like an interpolated one.
const RESAMPLING: f32 = 0.09;
const ANCHORED_RESAMPLING: f32 = 0.03;

/// A movement in quarters of a pixel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shift {
    pub(crate) x: Step,
    pub(crate) y: Step,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Step(i8);

impl Shift {
    pub(crate) const NONE: Self = Self { x: Step(0), y: Step(0) };

    /// Up to a whole pixel each way, because browsers snap a box or a baseline that moved by half of one.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let steps = || [0, 4, -4, 2, -2, 1, -1, 3, -3].into_iter().map(Step);
        steps().flat_map(move |y| steps().map(move |x| Self { x, y })).filter(|&shift| shift != Self::NONE)
    }

    /// The misfit that this shift may leave, as a share of the local contrast. `anchored` says that something
    /// nearby didn't move, which makes a shift harder to believe.
    pub(crate) fn tolerance(self, anchored: bool) -> f32 {
        ANTI_ALIASING
            + if anchored { ANCHORED_RESAMPLING } else { RESAMPLING } * self.x.off_grid().max(self.y.off_grid())
    }
}

impl Step {
    pub(crate) fn direction(self) -> isize {
        self.0.signum().into()
    }

    /// In pixels.
    pub(crate) fn length(self) -> f32 {
        f32::from(self.0.abs()) / f32::from(STEPS_PER_PIXEL)
    }

    /// From 0 at a whole pixel to 1 at half of one.
    fn off_grid(self) -> f32 {
        4.0 * self.length() * (1.0 - self.length())
    }
}
