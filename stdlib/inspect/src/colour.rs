//! Colours as people see them.

use rustc_hash::FxHashMap;

pub(crate) type Rgb = [u8; 3];

/// A colour with its opacity, laid on a ground.
pub(crate) fn laid_on(ground: Rgb, colour: [u8; 4]) -> Rgb {
    let opacity = u32::from(colour[3]);
    std::array::from_fn(|at| ((u32::from(colour[at]) * opacity + u32::from(ground[at]) * (255 - opacity)) / 255) as u8)
}

fn luminance(colour: Rgb) -> f64 {
    let [red, green, blue] = colour.map(|level| match f64::from(level) / 255.0 {
        share if share <= 0.04045 => share / 12.92,
        share => ((share + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// WCAG's ratio, from 1 to 21.
pub(crate) fn contrast(one: Rgb, other: Rgb) -> f64 {
    let (one, other) = (luminance(one) + 0.05, luminance(other) + 0.05);
    one.max(other) / one.min(other)
}

pub(crate) fn commonest(pixels: &[Rgb]) -> Option<Rgb> {
    let mut counts: FxHashMap<Rgb, usize> = FxHashMap::default();
    pixels.chunk_by(PartialEq::eq).for_each(|run| *counts.entry(run[0]).or_default() += run.len());
    counts.into_iter().max_by_key(|&(colour, count)| (count, colour)).map(|(colour, _)| colour)
}

pub(crate) fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
