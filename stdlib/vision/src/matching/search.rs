//! The coarse search: where a small copy of the template correlates with the picture, at each scale.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use image::{GrayImage, Luma};
use imageproc::integral_image::{integral_image, integral_squared_image, sum_image_pixels};
use imageproc::template_matching::{MatchTemplateMethod, match_template};
use rayon::prelude::*;

use super::grid::{Grid, shape_of};
use super::sums::{Area, Sums};
use super::template::Template;

const CELLS: f64 = 49.0;
const FINEST_CELL: f64 = 3.0;
/// Anything smaller looks like anything else.
const SHORTEST_SIDE: f64 = 6.0;
const LEAST_SCORE: f32 = 0.6;
/// A place with less than this share of the template's spread is too faint to be it.
const FAINTEST: f64 = 0.2;
const MOST_PLACES_A_SCALE: usize = 250;

pub(super) fn likely_places(template: &Template, within: &Sums, scales: RangeInclusive<f64>) -> Vec<Area> {
    let scales = scales_to_try(template.area, within.area, scales);
    scales.into_par_iter().flat_map_iter(|scale| places_at(template, within, scale)).collect()
}

/// So close that the template's ends are never off by more than a third of a cell. They include 1, if it is allowed.
fn scales_to_try(wanted: Area, within: Area, scales: RangeInclusive<f64>) -> Vec<f64> {
    let least = scales.start().max(SHORTEST_SIDE / wanted.width.min(wanted.height));
    let most = scales.end().min(within.width / wanted.width).min(within.height / wanted.height);
    if least > most {
        return Vec::new();
    }
    let (columns, rows) = shape_of(wanted.width, wanted.height, CELLS, FINEST_CELL);
    let step = 1.0 + 1.2 / columns.max(rows) as f64;
    let powers = least.log(step).round() as i32..=most.log(step).round() as i32;
    powers.map(|power| step.powi(power).clamp(least, most)).collect()
}

fn places_at(template: &Template, within: &Sums, scale: f64) -> Vec<Area> {
    let (width, height) = (template.area.width * scale, template.area.height * scale);
    let (columns, rows) = shape_of(width, height, CELLS, FINEST_CELL);
    // The template moves by half a cell, or thin lines could fall between its places.
    let (across, down) = (width / columns as f64 / 2.0, height / rows as f64 / 2.0);
    let shape = ((within.area.width / across).round() as usize, (within.area.height / down).round() as usize);
    let halves =
        within.grid(Area { width: across * shape.0 as f64, height: down * shape.1 as f64, ..within.area }, shape);
    let mut peaks = Vec::new();
    for appearance in template.appearances((columns, rows)) {
        // Red on green may be all one grey, so the channel that varies most stands for the picture. On an unknown
        // background that could be any.
        let spread = appearance.spread();
        let widest = spread.into_iter().fold(0.0, f32::max);
        let is_telling = |&channel: &usize| spread[channel] >= widest / 2.0;
        let mut channels: Vec<usize> = (0..3).filter(is_telling).collect();
        channels.sort_by(|&one, &other| spread[other].total_cmp(&spread[one]));
        for channel in channels.into_iter().take(if template.opacity.is_some() { 3 } else { 1 }) {
            peaks.extend(Scores::of(&appearance, &halves, channel).peaks());
        }
    }
    peaks.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut seen = HashSet::new();
    peaks.retain(|&(_, x, y)| seen.insert((x, y)));
    let place = |(_, x, y)| Area { x: x as f64 * across, y: y as f64 * down, width, height };
    peaks.into_iter().take(MOST_PLACES_A_SCALE).map(place).collect()
}

/// The correlation at each place.
struct Scores {
    columns: usize,
    scores: Vec<f32>,
}

impl Scores {
    fn of(wanted: &Grid, halves: &Grid, channel: usize) -> Scores {
        let small = grey(wanted.columns, wanted.rows, |x, y| wanted.cells[y * wanted.columns + x][channel]);
        let (columns, rows) = (halves.columns + 1 - 2 * wanted.columns, halves.rows + 1 - 2 * wanted.rows);
        let mut scores = vec![0.0; columns * rows];
        for (left, top) in [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().filter(|&(x, y)| x < columns && y < rows) {
            let large = grey((halves.columns - left) / 2, (halves.rows - top) / 2, |x, y| {
                let first = (2 * y + top) * halves.columns + 2 * x + left;
                let four = [first, first + 1, first + halves.columns, first + halves.columns + 1];
                four.iter().map(|&index| halves.cells[index][channel]).sum::<f32>() / 4.0
            });
            correlate(&small, &large, |x, y, score| scores[(2 * y + top) * columns + 2 * x + left] = score);
        }
        Scores { columns, scores }
    }

    fn peaks(&self) -> impl Iterator<Item = (f32, usize, usize)> {
        let likely = self.scores.iter().enumerate().filter(|(_, score)| **score >= LEAST_SCORE);
        likely.map(|(index, &score)| (score, index % self.columns, index / self.columns)).filter(|&(score, x, y)| {
            let rows = self.scores.chunks(self.columns).enumerate().take(y + 2).skip(y.saturating_sub(1));
            let mut around = rows.flat_map(|(row, scores)| {
                (x.saturating_sub(1)..self.columns.min(x + 2)).map(move |column| (scores[column], row, column))
            });
            around.all(|other| other <= (score, y, x))
        })
    }
}

fn grey(width: usize, height: usize, level_at: impl Fn(usize, usize) -> f32) -> GrayImage {
    GrayImage::from_fn(width as u32, height as u32, |x, y| Luma([(level_at(x as usize, y as usize) + 0.5) as u8]))
}

/// imageproc's normalised methods keep the mean in, which makes any two light areas alike. This takes it out.
fn correlate(small: &GrayImage, large: &GrayImage, mut report: impl FnMut(usize, usize, f32)) {
    let count = small.len() as f64;
    let mean = small.iter().map(|&level| f64::from(level)).sum::<f64>() / count;
    let variation: f64 = small.iter().map(|&level| (f64::from(level) - mean).powi(2)).sum();
    let (sums, squares) = (integral_image::<_, u64>(large), integral_squared_image::<_, u64>(large));
    for (x, y, product) in match_template(large, small, MatchTemplateMethod::CrossCorrelation).enumerate_pixels() {
        let (right, bottom) = (x + small.width() - 1, y + small.height() - 1);
        let [sum, square] = [&sums, &squares].map(|table| sum_image_pixels(table, x, y, right, bottom)[0] as f64);
        let variation_here = square - sum * sum / count;
        if variation_here > FAINTEST * FAINTEST * variation {
            let score = (f64::from(product[0]) - mean * sum) / (variation * variation_here).sqrt();
            report(x as usize, y as usize, score as f32);
        }
    }
}
