//! Deciding which pixels changed in a way that a person would call a change.

use std::array::from_fn;

use crate::marks::{Mark, Marks};
use crate::patch::{CELL, Cause, MARGIN, Patch, SIDE};
use crate::picture::distance;
use crate::shift::Shift;
use crate::{Picture, PixelRect};

/// A pixel that moves by up to this many levels of 255 is the same: gradients are dithered that much.
const NOISE: u8 = 1;
/// A pixel that moves by up to this many levels is faint, and counts only in a crowd.
pub(crate) const FAINT: u8 = 32;
/// A pixel that moves this far in a speck is a change, even on an edge.
const SHARP: u8 = 48;
/// A speck ends within this many pixels.
const SPECK_RADIUS: i32 = 3;
/// Around a speck, nothing else changes within this many pixels.
const QUIET_RADIUS: i32 = 7;
/// In a speck, at least this share of the change is net: ink that came or went.
const SPECK_NET: f32 = 0.3;
/// This many faint pixels in a square of `CROWD_SIDE` are a tint. A hairline across the square is just enough.
pub(crate) const CROWD: usize = 32;
const CROWD_SIDE: u32 = 32;
/// Once this many more pixels have changed than are allowed, no further shift is looked for.
const WHOLESALE: u64 = 20_000;

/// Marks the changes in the area that both pictures have. `marks` has the size of `actual`, and holds the masks.
pub(crate) fn mark_changes(expected: &Picture, actual: &Picture, allowed: u64, marks: &mut Marks) {
    let (width, height) = (expected.width().min(actual.width()), expected.height().min(actual.height()));
    let likely_shifts = [Shift::NONE; 3];
    let mut overlap = Overlap { expected, actual, width, height, marks, likely_shifts, suspects: 0, settled: false };
    overlap.mark_cells(allowed.saturating_add(WHOLESALE));
}

struct Overlap<'a> {
    expected: &'a Picture,
    actual: &'a Picture,
    width: u32,
    height: u32,
    marks: &'a mut Marks,
    likely_shifts: [Shift; 3],
    /// How many pixels have been marked as faint or changed.
    suspects: u64,
    /// So much has changed that explaining the rest would only cost time.
    settled: bool,
}

impl Overlap<'_> {
    fn mark_cells(&mut self, settling_count: u64) {
        let mut next_count_at = settling_count;
        let (expected, actual, width, height) = (self.expected, self.actual, self.width, self.height);
        let mut touched = vec![false; (width as usize).div_ceil(CELL)];
        for top in (0..height).step_by(CELL) {
            touched.fill(false);
            for y in top..height.min(top + CELL as u32) {
                let (before, after) = (expected.row(y, width), actual.row(y, width));
                if before != after {
                    let moved = (0..before.len()).filter(|&x| distance(before[x], after[x]) > NOISE);
                    moved.for_each(|x| touched[x / CELL] = true);
                }
            }
            for column in (0..touched.len()).filter(|&column| touched[column]) {
                self.mark_cell(PixelRect::square((column * CELL) as u32, top, CELL as u32));
            }
            if !self.settled && self.suspects > next_count_at {
                self.marks.promote_crowds(CROWD_SIDE, CROWD);
                self.settled = self.marks.count(Mark::Changed) > settling_count;
                next_count_at = 2 * self.suspects;
            }
        }
        self.marks.promote_crowds(CROWD_SIDE, CROWD);
    }

    fn mark_cell(&mut self, cell: PixelRect) {
        let cause = if self.settled { Cause::Unexplained } else { self.cause(cell) };
        for (x, y) in cell.points() {
            let mark = match (cause, self.change_at(x, y)) {
                (_, ..=NOISE) => continue,
                (Cause::Unexplained, ..=FAINT) => Mark::Faint,
                (Cause::Unexplained, _) => Mark::Changed,
                (_, SHARP..) if self.is_speck(x, y) => Mark::Changed,
                (Cause::Tint, _) if self.has_new_colour(x, y) => Mark::Faint,
                _ => continue,
            };
            self.marks.set(x, y, mark);
            self.suspects += 1;
        }
    }

    /// The least innocent cause among the channels that changed.
    fn cause(&mut self, cell: PixelRect) -> Cause {
        let mut changes = [0; 3];
        for (before, after) in cell.points().filter_map(|(x, y)| self.colours_at(x, y)) {
            changes = from_fn(|channel| before[channel].abs_diff(after[channel]).max(changes[channel]));
        }
        // For faint pixels a tint is as bad as it gets.
        let decisive = if changes.iter().any(|&change| change > FAINT) { Cause::Unexplained } else { Cause::Tint };
        let mut cause = Cause::Rendering;
        for channel in (0..3).filter(|&channel| changes[channel] > NOISE) {
            cause = cause.max(self.patch(cell, channel).explain(&mut self.likely_shifts[channel]));
            if cause >= decisive {
                break;
            }
        }
        cause
    }

    fn patch(&self, cell: PixelRect, channel: usize) -> Patch {
        let mut patch = Patch::UNKNOWN;
        let (left, top) = (cell.x as usize, cell.y as usize);
        let span = |start: usize, limit: u32| start.saturating_sub(MARGIN)..(start + SIDE - MARGIN).min(limit as usize);
        for y in span(top, self.height) {
            let [expected, actual] = [self.expected, self.actual].map(|picture| picture.row(y as u32, self.width));
            let marks = self.marks.row(y as u32);
            for x in span(left, self.width).filter(|&x| marks[x] != Mark::Masked) {
                patch.expected[y + MARGIN - top][x + MARGIN - left] = expected[x][channel].into();
                patch.actual[y + MARGIN - top][x + MARGIN - left] = actual[x][channel].into();
            }
        }
        patch
    }

    /// Whether ink came or went here while all around stayed, as a comma's tail does. A shift only moves ink.
    fn is_speck(&self, x: u32, y: u32) -> bool {
        let (mut net, mut total, mut changed, mut in_sight) = ([0; 3], 0, 0, true);
        for (dx, dy) in offsets(QUIET_RADIUS) {
            let inside = dx.abs().max(dy.abs()) <= SPECK_RADIUS;
            let Some((before, after)) = self.colours_at(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)) else {
                in_sight &= !inside;
                continue;
            };
            if distance(before, after) > NOISE && !inside {
                return false;
            }
            changed += usize::from(distance(before, after) > NOISE);
            for channel in 0..3 {
                let gap = i32::from(after[channel]) - i32::from(before[channel]);
                net[channel] += gap;
                total += gap.abs();
            }
        }
        // Ink may slide under a mask or over the edge, but hardly as one pixel.
        if changed == 1 && !(in_sight && self.has_change_in_line_with(x, y)) {
            return true;
        }
        // The end of a hairline that moved looks like a speck too.
        let cell = PixelRect::square(x, y, CELL as u32);
        in_sight
            && net.map(i32::abs).iter().sum::<i32>() as f32 >= SPECK_NET * total as f32
            && (0..3).any(|channel| !self.patch(cell, channel).is_clean_shift())
    }

    /// Whether this could be one end of a line whose other end moved too.
    fn has_change_in_line_with(&self, x: u32, y: u32) -> bool {
        let (row, column) = ((0..self.width).map(|x| (x, y)), (0..self.height).map(|y| (x, y)));
        row.chain(column).any(|other| other != (x, y) && self.change_at(other.0, other.1) > NOISE)
    }

    /// Whether one picture has a level here that the other has nowhere near. Anti-aliasing only mixes what is near.
    fn has_new_colour(&self, x: u32, y: u32) -> bool {
        let Some((before, after)) = self.colours_at(x, y) else { return false };
        let (mut least, mut most) = ([before, after], [before, after]);
        for (dx, dy) in offsets(1) {
            let near = self.colours_at(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)).unwrap_or((before, after));
            for (side, colour) in [near.0, near.1].into_iter().enumerate() {
                least[side] = from_fn(|channel| least[side][channel].min(colour[channel]));
                most[side] = from_fn(|channel| most[side][channel].max(colour[channel]));
            }
        }
        [after, before].into_iter().enumerate().any(|(side, colour)| {
            let nearest = from_fn(|channel| colour[channel].clamp(least[side][channel], most[side][channel]));
            distance(colour, nearest) > NOISE
        })
    }

    fn change_at(&self, x: u32, y: u32) -> u8 {
        self.colours_at(x, y).map_or(0, |(before, after)| distance(before, after))
    }

    fn colours_at(&self, x: u32, y: u32) -> Option<([u8; 3], [u8; 3])> {
        self.marks.get(x, y).filter(|&mark| mark != Mark::Masked)?;
        self.expected.pixel(x, y).zip(self.actual.pixel(x, y))
    }
}

fn offsets(radius: i32) -> impl Iterator<Item = (i32, i32)> {
    (-radius..=radius).flat_map(move |dy| (-radius..=radius).map(move |dx| (dx, dy)))
}
