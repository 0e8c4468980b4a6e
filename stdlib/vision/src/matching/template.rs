//! What is looked for, and the moving of a likely place until it fits best.

use std::array::from_fn;

use rayon::prelude::*;

use super::grid::{Colour, Grid, shape_of};
use super::sums::{Area, Sums};

/// How many cells each round compares, and the score that a place needs to stay in.
const ROUNDS: [(f64, f32); 3] = [(64.0, 0.75), (400.0, 0.75), (2500.0, 0.6)];
/// Finer cells would see how each picture was resampled.
pub(super) const FINEST_CELL: f64 = 1.5;
const MOST_CELLS: f64 = 40_000.0;
/// In cells.
const STRIDES: [f64; 2] = [0.25, 0.1];
const MOST_MOVES: usize = 8;
/// Levels that are this close are one colour.
const FLAT: f32 = 8.0;
/// Two places that share this much of the larger are one.
const SAME_PLACE: f64 = 0.5;

#[derive(Debug, Clone, Copy)]
pub(super) struct Fit {
    pub area: Area,
    pub score: f32,
}

pub(super) struct Template<'a> {
    /// On white.
    pub colours: &'a Sums,
    pub opacity: Option<&'a Sums>,
    pub area: Area,
}

/// A template at one resolution.
struct Layers {
    on_white: Grid,
    opacity: Option<Grid>,
}

impl Layers {
    fn on(&self, background: Colour) -> Grid {
        let mut grid = self.on_white.clone();
        for (cell, opacity) in grid.cells.iter_mut().zip(self.opacity.iter().flat_map(|it| &it.cells)) {
            *cell = from_fn(|at| cell[at] + (1.0 - opacity[0] / 255.0) * (background[at] - 255.0));
        }
        grid
    }

    /// On the background that brings it closest to `actual`.
    fn like(&self, actual: &Grid) -> Grid {
        let (mut gaps, mut weight) = ([0.0; 3], f32::EPSILON);
        for (index, opacity) in self.opacity.iter().flat_map(|it| &it.cells).enumerate() {
            let clear = 1.0 - opacity[0] / 255.0;
            gaps = from_fn(|at| gaps[at] + clear * (actual.cells[index][at] - self.on_white.cells[index][at]));
            weight += clear * clear;
        }
        self.on(gaps.map(|gap| (255.0 + gap / weight).clamp(0.0, 255.0)))
    }

    fn fit_at(&self, within: &Sums, area: Area) -> Fit {
        let actual = within.grid(area, (self.on_white.columns, self.on_white.rows));
        let expected = self.opacity.is_some().then(|| self.like(&actual));
        Fit { area, score: expected.as_ref().unwrap_or(&self.on_white).correlation(&actual) }
    }

    fn climb(&self, within: &Sums, area: Area) -> Fit {
        let (columns, rows) = (self.on_white.columns as f64, self.on_white.rows as f64);
        let mut best = self.fit_at(within, area);
        for stride in STRIDES {
            let moves: [&dyn Fn(Area, f64) -> Area; 3] = [
                &|area, sign| Area { x: area.x + sign * stride * area.width / columns, ..area },
                &|area, sign| Area { y: area.y + sign * stride * area.height / rows, ..area },
                &|area, sign| area.zoomed(1.0 + sign * 2.0 * stride / columns.max(rows)),
            ];
            for _ in 0..MOST_MOVES {
                let start = best.score;
                for moved in moves {
                    let mut tried = [1.0, -1.0].into_iter().map(|sign| self.fit_at(within, moved(best.area, sign)));
                    best = tried.find(|fit| fit.score > best.score).unwrap_or(best);
                }
                if best.score == start {
                    break;
                }
            }
        }
        best
    }
}

impl<'a> Template<'a> {
    pub fn whole(colours: &'a Sums, opacity: Option<&'a Sums>) -> Template<'a> {
        Template { colours, opacity, area: colours.area }
    }

    pub fn is_flat(&self) -> bool {
        self.appearances(self.shape_at(self.area, MOST_CELLS)).is_empty()
    }

    /// How it looks on a light and on a dark background, where it can be seen at all.
    pub fn appearances(&self, shape: (usize, usize)) -> Vec<Grid> {
        let layers = self.layers(shape);
        let backgrounds = [255.0, 0.0].into_iter().take(if self.opacity.is_some() { 2 } else { 1 });
        backgrounds.map(|level| layers.on([level; 3])).filter(|grid| grid.contrast() > FLAT).collect()
    }

    /// The distinct places that these lead to, the best first.
    pub fn fit(&self, mut places: Vec<Area>, within: &Sums) -> Vec<Fit> {
        let mut fits = Vec::new();
        for (cells, least_score) in ROUNDS {
            let climb = |&area: &Area| self.layers(self.shape_at(area, cells)).climb(within, area);
            fits = distinct(places.par_iter().map(climb).filter(|fit| fit.score >= least_score).collect());
            places = fits.iter().map(|fit| fit.area).collect();
        }
        fits
    }

    /// Itself and what is at a place, in all the detail that both have.
    pub fn laid_on(&self, within: &Sums, place: Area) -> (Grid, Grid) {
        let shape = self.shape_at(place, MOST_CELLS);
        let actual = within.grid(place, shape);
        (self.layers(shape).like(&actual), actual)
    }

    fn shape_at(&self, place: Area, cells: f64) -> (usize, usize) {
        shape_of(self.area.width.min(place.width), self.area.height.min(place.height), cells, FINEST_CELL)
    }

    fn layers(&self, shape: (usize, usize)) -> Layers {
        let opacity = self.opacity.map(|opacity| opacity.grid(self.area, shape));
        Layers { on_white: self.colours.grid(self.area, shape), opacity }
    }
}

fn distinct(mut fits: Vec<Fit>) -> Vec<Fit> {
    fits.sort_by(|one, other| other.score.total_cmp(&one.score));
    let mut kept: Vec<Fit> = Vec::new();
    for fit in fits {
        let is_same =
            |it: &Fit| it.area.shared_with(fit.area).size() > SAME_PLACE * it.area.size().max(fit.area.size());
        if !kept.iter().any(is_same) {
            kept.push(fit);
        }
    }
    kept
}
