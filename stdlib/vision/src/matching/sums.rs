//! Running sums of a picture, from which any part of it can be read at any resolution.

use std::array::from_fn;

use super::grid::Grid;
use crate::{Picture, PixelRect};

/// The sums of more pixels than this would overflow, so a larger picture is thinned out.
const MOST_SUMMED: f64 = 16_000_000.0;

/// A part of a picture, to a fraction of a pixel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn size(self) -> f64 {
        self.width * self.height
    }

    /// About its centre.
    pub fn zoomed(self, by: f64) -> Area {
        let (width, height) = (self.width * by, self.height * by);
        Area { x: self.x + (self.width - width) / 2.0, y: self.y + (self.height - height) / 2.0, width, height }
    }

    pub fn shared_with(self, other: Area) -> Area {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = (self.x + self.width).min(other.x + other.width);
        let bottom = (self.y + self.height).min(other.y + other.height);
        Area { x, y, width: (right - x).max(0.0), height: (bottom - y).max(0.0) }
    }

    /// Where it goes when `from` is laid on `to`.
    pub fn carried(self, from: Area, to: Area) -> Area {
        let (across, down) = (to.width / from.width, to.height / from.height);
        let (x, y) = (to.x + (self.x - from.x) * across, to.y + (self.y - from.y) * down);
        Area { x, y, width: self.width * across, height: self.height * down }
    }

    pub fn rounded(self) -> PixelRect {
        PixelRect::covering(self.x.round(), self.y.round(), self.width.round(), self.height.round())
    }
}

impl From<PixelRect> for Area {
    fn from(rect: PixelRect) -> Area {
        Area { x: rect.x.into(), y: rect.y.into(), width: rect.width.into(), height: rect.height.into() }
    }
}

pub(super) struct Sums {
    pub area: Area,
    /// One pixel in this many is summed, each way.
    grain: usize,
    columns: usize,
    rows: usize,
    /// Of all that is above and left of each corner between pixels.
    sums: Vec<[u32; 3]>,
}

impl Sums {
    /// The picture must not be empty.
    pub fn of(picture: &Picture) -> Sums {
        let colours = picture.as_rgb().as_raw().as_chunks().0;
        Sums::gather(picture, |index| colours[index])
    }

    pub fn of_opacity(picture: &Picture) -> Option<Sums> {
        picture.opacity().map(|opacity| Sums::gather(picture, |index| [opacity[index]; 3]))
    }

    fn gather(picture: &Picture, colour_at: impl Fn(usize) -> [u8; 3]) -> Sums {
        let area = Area { x: 0.0, y: 0.0, width: picture.width().into(), height: picture.height().into() };
        let (width, grain) = (picture.width() as usize, (area.size() / MOST_SUMMED).sqrt().ceil() as usize);
        let (columns, rows) = (width.div_ceil(grain), (picture.height() as usize).div_ceil(grain));
        let mut sums = vec![[0; 3]; (columns + 1) * (rows + 1)];
        for y in 0..rows {
            let (above, below) = sums[y * (columns + 1)..].split_at_mut(columns + 1);
            let mut run = [0; 3];
            for x in 0..columns {
                let colour = colour_at((y * width + x) * grain);
                run = from_fn(|channel| run[channel] + u32::from(colour[channel]));
                below[x + 1] = from_fn(|channel| above[x + 1][channel] + run[channel]);
            }
        }
        Sums { area, grain, columns, rows, sums }
    }

    /// The mean colour in each cell of a grid over an area. A cell beyond the picture has that of the nearest edge.
    pub fn grid(&self, area: Area, (columns, rows): (usize, usize)) -> Grid {
        let across = self.edges(area.x, area.width, columns, self.columns);
        let down = self.edges(area.y, area.height, rows, self.rows);
        let mut cells = Vec::with_capacity(columns * rows);
        let (mut above, mut below) = (Vec::new(), Vec::new());
        self.read_along(&across, down[0], &mut above);
        for ends in down.windows(2) {
            self.read_along(&across, ends[1], &mut below);
            cells.extend((0..columns).map(|x| {
                let share = 1.0 / ((across[x + 1] - across[x]) * (ends[1] - ends[0]));
                from_fn(|at| ((below[x + 1][at] - below[x][at] - above[x + 1][at] + above[x][at]) * share) as f32)
            }));
            std::mem::swap(&mut above, &mut below);
        }
        Grid { columns, rows, cells }
    }

    /// They rise strictly, and stay short of the last corner.
    fn edges(&self, start: f64, length: f64, cells: usize, limit: usize) -> Vec<f64> {
        let sliver = 0.01f64.min(0.5 / cells as f64);
        let edge = |index: usize| {
            let wanted = (start + length * index as f64 / cells as f64) / self.grain as f64;
            wanted.clamp(index as f64 * sliver, limit as f64 - (cells - index) as f64 * sliver - 1e-6)
        };
        (0..=cells).map(edge).collect()
    }

    fn read_along(&self, across: &[f64], y: f64, read: &mut Vec<[f64; 3]>) {
        let (upper, lower) = self.sums[y as usize * (self.columns + 1)..].split_at(self.columns + 1);
        let down = y - f64::from(y as u32);
        let blend = |from: f64, to: f64, share: f64| from + (to - from) * share;
        read.clear();
        read.extend(across.iter().map(|&x| {
            let (left, share) = (x as u32 as usize, x - f64::from(x as u32));
            let along = |row: &[[u32; 3]], at: usize| blend(row[left][at].into(), row[left + 1][at].into(), share);
            from_fn(|at| blend(along(upper, at), along(lower, at), down))
        }));
    }
}
