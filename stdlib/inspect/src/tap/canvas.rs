//! Whether a tap changed pixels that the outline says nothing about.

use truetap_vision::{Picture, PixelRect, TILE_SIDE, changed_tiles};

/// Something that was moving may wander this far by itself.
const WANDER: u32 = TILE_SIDE * 2;

fn touches(a: PixelRect, b: PixelRect, margin: u32) -> bool {
    a.x < b.right() + margin && b.x < a.right() + margin && a.y < b.bottom() + margin && b.y < a.bottom() + margin
}

/// The canvases as they were before a tap.
pub struct CanvasWatch {
    before: Vec<(PixelRect, Picture, Vec<PixelRect>)>,
    pressed: PixelRect,
    is_on_canvas: bool,
}

impl CanvasWatch {
    /// The two pictures are from before the tap, and tell what was moving anyway. `pressed` is a control's box, or
    /// the point of a tap on a canvas itself.
    pub fn new(
        earlier: &Picture,
        before: &Picture,
        canvases: &[PixelRect],
        pressed: PixelRect,
        is_on_canvas: bool,
    ) -> CanvasWatch {
        let watched = canvases.iter().filter_map(|&canvas| {
            let picture = before.crop(canvas);
            let moving = changed_tiles(&earlier.crop(canvas), &picture);
            // Only the canvas that was tapped is worth telling apart tile by tile.
            (moving.is_empty() || (is_on_canvas && touches(canvas, pressed, 0))).then_some((canvas, picture, moving))
        });
        CanvasWatch { before: watched.collect(), pressed, is_on_canvas }
    }

    pub fn saw_effect(&self, now: &Picture) -> bool {
        self.before.iter().any(|(canvas, before, moving)| {
            changed_tiles(before, &now.crop(*canvas)).into_iter().any(|tile| {
                let on_screen = PixelRect { x: tile.x + canvas.x, y: tile.y + canvas.y, ..tile };
                let is_focus_ring = !self.is_on_canvas && touches(on_screen, self.pressed, 4);
                !is_focus_ring && !moving.iter().any(|moved| touches(*moved, tile, WANDER))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_dots(dots: &[u32]) -> Picture {
        Picture::from_fn(640, 64, |x, y| {
            if y < 8 && dots.iter().any(|dot| (*dot..dot + 8).contains(&x)) { [0; 3] } else { [255; 3] }
        })
    }

    #[test]
    fn a_change_counts_unless_that_part_was_moving_anyway() {
        let canvas = [PixelRect { x: 0, y: 0, width: 640, height: 64 }];
        let watch = CanvasWatch::new(
            &with_dots(&[0]),
            &with_dots(&[10]),
            &canvas,
            PixelRect::covering(500.0, 4.0, 1.0, 1.0),
            true,
        );
        assert!(!watch.saw_effect(&with_dots(&[40])));
        assert!(watch.saw_effect(&with_dots(&[40, 500])));
    }
}
