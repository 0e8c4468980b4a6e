//! Where on a screen anything happened.

use crate::overlap::{CROWD, FAINT};
use crate::picture::distance;
use crate::{Picture, PixelRect};

pub const TILE_SIDE: u32 = 32;
/// A tint of up to this many levels of 255 can't be seen.
const INVISIBLE: u8 = 3;

/// The tiles that visibly differ, row by row: those with one clearly changed pixel or many faint ones, and those
/// that only one picture fills. Unlike in [`compare`](crate::compare()), a shift counts, since a nudge is an effect.
pub fn changed_tiles(before: &Picture, after: &Picture) -> Vec<PixelRect> {
    let (width, height) = (before.width().max(after.width()), before.height().max(after.height()));
    PixelRect::grid(width, height, TILE_SIDE, TILE_SIDE).filter(|&tile| differs(before, after, tile)).collect()
}

fn differs(before: &Picture, after: &Picture, tile: PixelRect) -> bool {
    if [before, after].iter().any(|picture| tile.clipped(picture.width(), picture.height()) != tile) {
        return true;
    }
    let mut faint = 0;
    (tile.y..tile.bottom())
        .map(|y| [before, after].map(|picture| &picture.row(y, tile.right())[tile.x as usize..]))
        .filter(|[before, after]| before != after)
        .flat_map(|[before, after]| before.iter().zip(after))
        .any(|(&before, &after)| {
            let change = distance(before, after);
            faint += usize::from(change > INVISIBLE);
            change > FAINT || faint >= CROWD
        })
}
