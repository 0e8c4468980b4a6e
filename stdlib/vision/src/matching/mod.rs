//! Finding one picture in another.
//!
//! `search` slides a coarse copy of the template over the picture at each scale. `template` moves each likely place
//! until it fits best, on ever finer grids, and `misfit` then says where the two still differ.

mod grid;
mod likeness;
mod misfit;
mod search;
mod sums;
mod template;

use std::ops::RangeInclusive;

pub use likeness::{Likeness, Shown, likeness};

use self::misfit::Misfit;
use self::sums::Sums;
use self::template::Template;
use crate::{Picture, PixelRect};

const LEAST_SCORE: f32 = 0.88;
/// A match may be this much beyond the scales that were asked for.
const SCALE_SLACK: f64 = 1.04;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Match {
    pub rect: PixelRect,
    /// The correlation of the two, up to 1.
    pub score: f64,
}

/// Whether a picture is all of one colour, and so can't be found.
pub fn is_flat(picture: &Picture) -> bool {
    picture.is_empty() || Template::whole(&Sums::of(picture), Sums::of_opacity(picture).as_ref()).is_flat()
}

/// Every place that shows `wanted` at one of these scales and in its own colours, the best first. Where `wanted` was
/// transparent, any even background will do.
pub fn find(wanted: &Picture, within: &Picture, scales: RangeInclusive<f64>) -> Vec<Match> {
    if is_flat(wanted) || within.is_empty() {
        return Vec::new();
    }
    let (colours, opacity, within) = (Sums::of(wanted), Sums::of_opacity(wanted), Sums::of(within));
    let template = Template::whole(&colours, opacity.as_ref());
    let allowed = scales.start() / SCALE_SLACK..=scales.end() * SCALE_SLACK;
    let mut fits = template.fit(search::likely_places(&template, &within, scales), &within);
    fits.retain(|fit| {
        let (expected, actual) = template.laid_on(&within, fit.area);
        let misfit = Misfit::between(&expected, &actual);
        fit.score >= LEAST_SCORE
            && allowed.contains(&(fit.area.width / template.area.width))
            && !misfit.has_other_detail(&expected)
            && !misfit.is_tinted()
    });
    fits.into_iter().map(|fit| Match { rect: fit.area.rounded(), score: fit.score.into() }).collect()
}
