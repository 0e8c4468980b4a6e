//! What a comparison found at each pixel.

use std::collections::BTreeMap;
use std::fmt;

use crate::PixelRect;

/// Changes in touching squares of this side form one region, so that a word is not reported letter by letter.
const REGION_GRAIN: u32 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Same,
    Masked,
    /// Counts only in a crowd.
    Faint,
    Changed,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Marks {
    width: u32,
    height: u32,
    /// Only those that have a mark, since most rows of most pictures have none.
    rows: Vec<Option<Box<[Mark]>>>,
    unmarked_row: Box<[Mark]>,
}

impl Marks {
    pub(crate) fn new(width: u32, height: u32) -> Self {
        Self { width, height, rows: vec![None; height as usize], unmarked_row: vec![Mark::Same; width as usize].into() }
    }

    pub(crate) fn get(&self, x: u32, y: u32) -> Option<Mark> {
        (x < self.width && y < self.height).then(|| self.row(y)[x as usize])
    }

    pub(crate) fn row(&self, y: u32) -> &[Mark] {
        self.rows[y as usize].as_deref().unwrap_or(&self.unmarked_row)
    }

    pub(crate) fn set(&mut self, x: u32, y: u32, mark: Mark) {
        self.rows[y as usize].get_or_insert_with(|| self.unmarked_row.clone())[x as usize] = mark;
    }

    pub(crate) fn fill(&mut self, area: PixelRect, mark: Mark) {
        area.clipped(self.width, self.height).points().for_each(|(x, y)| self.set(x, y, mark));
    }

    pub(crate) fn count(&self, mark: Mark) -> u64 {
        self.rows.iter().flatten().flatten().filter(|&&found| found == mark).count() as u64
    }

    /// The squares of a grid that lie in rows with a mark.
    fn squares(&self, side: u32, step: u32) -> impl Iterator<Item = PixelRect> {
        let has_marks = move |&y: &u32| self.rows[y as usize..].iter().take(side as usize).any(Option::is_some);
        let row = move |y| (0..self.width).step_by(step as usize).map(move |x| PixelRect::square(x, y, side));
        let squares = (0..self.height).step_by(step as usize).filter(has_marks).flat_map(row);
        squares.map(|square| square.clipped(self.width, self.height))
    }

    /// Turns faint pixels into changed ones wherever a square of `side` holds `crowd` of either kind.
    pub(crate) fn promote_crowds(&mut self, side: u32, crowd: usize) {
        if self.count(Mark::Faint) == 0 {
            return;
        }
        let suspects_in = |square: PixelRect| -> usize {
            let rows = (square.y..square.bottom()).map(|y| &self.row(y)[square.x as usize..square.right() as usize]);
            rows.map(|row| row.iter().filter(|mark| matches!(mark, Mark::Faint | Mark::Changed)).count()).sum()
        };
        // The squares overlap, so that a crowd isn't split between them.
        let squares = self.squares(side, side / 2);
        let crowded: Vec<_> = squares.filter(|&square| suspects_in(square) >= crowd).collect();
        for (x, y) in crowded.into_iter().flat_map(PixelRect::points) {
            if self.get(x, y) == Some(Mark::Faint) {
                self.set(x, y, Mark::Changed);
            }
        }
    }

    /// The bounds of each cluster of changed pixels, from the top down.
    pub(crate) fn regions(&self) -> Vec<PixelRect> {
        let mut grains: BTreeMap<(u32, u32), PixelRect> = self
            .squares(REGION_GRAIN, REGION_GRAIN)
            .filter_map(|grain| Some(((grain.y / REGION_GRAIN, grain.x / REGION_GRAIN), self.changed_bounds(grain)?)))
            .collect();
        let mut regions = Vec::new();
        while let Some((first, mut region)) = grains.pop_first() {
            let mut frontier = vec![first];
            while let Some((row, column)) = frontier.pop() {
                for (x, y) in PixelRect::square(column, row, 3).points() {
                    let neighbour = (y.wrapping_sub(1), x.wrapping_sub(1));
                    if let Some(bounds) = grains.remove(&neighbour) {
                        region = region.union(bounds);
                        frontier.push(neighbour);
                    }
                }
            }
            regions.push(region);
        }
        regions
    }

    fn changed_bounds(&self, area: PixelRect) -> Option<PixelRect> {
        let changed = area.points().filter(|&(x, y)| self.get(x, y) == Some(Mark::Changed));
        changed.map(|(x, y)| PixelRect::square(x, y, 1)).reduce(PixelRect::union)
    }
}

impl fmt::Debug for Marks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Marks({}x{})", self.width, self.height)
    }
}
