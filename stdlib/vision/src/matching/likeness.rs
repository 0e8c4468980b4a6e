//! Whether two pictures are the same one, though either may have been resized, cropped or recompressed.

use super::grid::{Grid, shape_of};
use super::misfit::{Misfit, change_of_hue, largest};
use super::search::likely_places;
use super::sums::{Area, Sums};
use super::template::{FINEST_CELL, Template};
use crate::{Picture, PixelRect};

/// The part of a picture's width and height that is looked for in the other, since a crop keeps the middle.
const MIDDLE: f64 = 0.6;
/// A picture may be cropped to this share of its width or height.
const TIGHTEST_CROP: f64 = 0.4;
/// The two must share this much of one of them.
const LEAST_SHARED: f64 = 0.55;
const MOST_PLACES: usize = 4;
const CELLS: f64 = 2304.0;
/// Each is the side of a square in cells, and how far it may be off in shade and in hue. A poor JPEG is far off in
/// places, but right on the whole.
const TOLERANCES: [(usize, f32, f32); 3] = [(2, 40.0, 56.0), (5, 24.0, 30.0), (12, 15.0, 16.0)];
/// Badges, buttons and round corners lie within this share of a side from an edge.
const RIM: f64 = 0.2;
/// The share of squares that may be off, in the middle and at the rim.
const MOST_OFF: [f64; 2] = [0.01, 0.2];
/// The same shapes have edges that correlate this well.
const SAME_SHAPES: f32 = 0.75;
/// A search tries many places, and at one of them other shapes may correlate by chance.
const SAME_SHAPES_IF_SEARCHED: f32 = 0.85;

/// From the least alike to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    /// The same shapes in other colours.
    Recoloured,
    Same,
}

/// A picture as a screen shows it.
#[derive(Debug, Clone)]
pub struct Shown {
    pub picture: Picture,
    /// Where something else lies over it.
    pub covered: Vec<PixelRect>,
}

pub fn likeness(one: &Shown, other: &Shown) -> Likeness {
    if one.picture.is_empty() || other.picture.is_empty() {
        return Likeness::Different;
    }
    let sides = [one, other].map(|shown| Side { sums: Sums::of(&shown.picture), covered: &shown.covered });
    let [one, other] = &sides;
    // Most often it is only resized, which needs no search.
    let mut best = judge(one, other, one.sums.area, other.sums.area, SAME_SHAPES);
    for (one, other) in [(one, other), (other, one)] {
        if best != Likeness::Same {
            best = best.max(search(one, other));
        }
    }
    best
}

struct Side<'a> {
    sums: Sums,
    covered: &'a [PixelRect],
}

fn search(one: &Side, other: &Side) -> Likeness {
    let (whole, within) = (one.sums.area, other.sums.area);
    let middle = Template { colours: &one.sums, opacity: None, area: whole.zoomed(MIDDLE) };
    let filling = (within.width / whole.width).min(within.height / whole.height);
    let mut places = likely_places(&middle, &other.sums, filling * TIGHTEST_CROP..=filling / TIGHTEST_CROP);
    places.push(within.zoomed(MIDDLE));
    let fits = middle.fit(places, &other.sums).into_iter().take(MOST_PLACES);
    fits.map(|fit| judge(one, other, middle.area, fit.area, SAME_SHAPES_IF_SEARCHED))
        .max()
        .unwrap_or(Likeness::Different)
}

/// Compares all that the two share when `from` in one is laid on `to` in the other.
fn judge(one: &Side, other: &Side, from: Area, to: Area, same_shapes: f32) -> Likeness {
    let ours = one.sums.area.shared_with(other.sums.area.carried(to, from));
    let theirs = ours.carried(from, to);
    if (ours.size() / one.sums.area.size()).max(theirs.size() / other.sums.area.size()) < LEAST_SHARED {
        return Likeness::Different;
    }
    let shape = shape_of(ours.width.min(theirs.width), ours.height.min(theirs.height), CELLS, FINEST_CELL);
    let (expected, mut actual) = (one.sums.grid(ours, shape), other.sums.grid(theirs, shape));
    let cells = Area { x: 0.0, y: 0.0, width: shape.0 as f64, height: shape.1 as f64 };
    let mut is_covered = vec![false; actual.cells.len()];
    for (side, shared) in [(one, ours), (other, theirs)] {
        for &cover in side.covered {
            let Area { x, y, width, height } = Area::from(cover).carried(shared, cells);
            let hidden = PixelRect::covering(x, y, width, height).clipped(shape.0 as u32, shape.1 as u32);
            for index in hidden.points().map(|(x, y)| y as usize * shape.0 + x as usize) {
                (actual.cells[index], is_covered[index]) = (expected.cells[index], true);
            }
        }
    }
    if is_covered.iter().filter(|it| !**it).count() as f64 / cells.size() < LEAST_SHARED {
        Likeness::Different
    } else if agrees(&Misfit::between(&expected, &actual)) {
        Likeness::Same
    } else if edges(&expected).correlation(&edges(&actual)) >= same_shapes {
        Likeness::Recoloured
    } else {
        Likeness::Different
    }
}

fn agrees(Misfit(changes): &Misfit) -> bool {
    TOLERANCES.into_iter().all(|(side, shade, hue)| {
        let squares = changes.blurred(side.min(changes.columns).min(changes.rows));
        let is_inner = |at: usize, count: usize| (RIM..1.0 - RIM).contains(&((at as f64 + 0.5) / count as f64));
        let (mut all, mut off) = ([0.0; 2], [0.0; 2]);
        for (index, &change) in squares.cells.iter().enumerate() {
            let (x, y) = (index % squares.columns, index / squares.columns);
            let zone = usize::from(!(is_inner(x, squares.columns) && is_inner(y, squares.rows)));
            all[zone] += 1.0;
            off[zone] += f64::from(largest(change) > shade || change_of_hue(change) > hue);
        }
        (0..2).all(|zone| off[zone] <= MOST_OFF[zone] * all[zone])
    })
}

/// How sharply each cell differs from its neighbours, with strong edges counting little more than weak ones.
fn edges(grid: &Grid) -> Grid {
    let step = |from: usize, to: usize| {
        let (from, to) = (grid.cells[from], grid.cells[to]);
        largest(std::array::from_fn(|at| to[at] - from[at]))
    };
    let beside = |index: usize| if (index + 1).is_multiple_of(grid.columns) { index } else { index + 1 };
    let below = |index: usize| if index + grid.columns < grid.cells.len() { index + grid.columns } else { index };
    let edge = |index: usize| [step(index, beside(index)).hypot(step(index, below(index))).sqrt(); 3];
    Grid { columns: grid.columns, rows: grid.rows, cells: (0..grid.cells.len()).map(edge).collect() }
}
