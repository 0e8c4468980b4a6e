//! What the pixels must show for a suspect to be a fault.

use truetap_driver::Rect;
use truetap_vision::distance;

use crate::Photo;
use crate::colour::{Rgb, commonest, contrast, laid_on};

/// Words with less contrast than this are barely legible. WCAG asks for 4.5, which many sound pages miss.
pub(super) const LEAST_CONTRAST: f64 = 1.7;
/// Colours this far apart can be read on each other by their hue alone.
pub(super) const OTHER_HUE: u8 = 110;
/// Colours that are nearer than this look the same.
const NOTICEABLE: u8 = 8;
/// Less of a screen than this is a speck or a spinner.
const SPECK: f64 = 0.002;
/// A longer side of a box is judged by its start.
const LONGEST_LOOK: f64 = 1200.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    pub const ALL: [Side; 4] = [Side::Right, Side::Left, Side::Bottom, Side::Top];

    pub fn is_upright(self) -> bool {
        matches!(self, Side::Left | Side::Right)
    }

    /// How far `inner` reaches past this side of `outer`.
    pub fn excess(self, inner: Rect, outer: Rect) -> f64 {
        match self {
            Side::Left => outer.x - inner.x,
            Side::Right => inner.right() - outer.right(),
            Side::Top => outer.y - inner.y,
            Side::Bottom => inner.bottom() - outer.bottom(),
        }
    }

    /// The strip of a box along this side.
    pub fn strip(self, rect: Rect, depth: f64) -> Rect {
        match self {
            Side::Left => Rect { width: depth, ..rect },
            Side::Right => Rect { x: rect.right() - depth, width: depth, ..rect },
            Side::Top => Rect { height: depth, ..rect },
            Side::Bottom => Rect { y: rect.bottom() - depth, height: depth, ..rect },
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Side::Left => "left",
            Side::Right => "right",
            Side::Top => "top",
            Side::Bottom => "bottom",
        }
    }
}

#[derive(Debug, Clone)]
pub(super) enum Proof {
    /// Letters of this colour are painted here.
    Ink(Rect, [u8; 4]),
    /// Much of this is painted in another colour than that.
    PaintedOver(Rect, Rgb),
    /// A good part of this is painted in that colour.
    Filled(Rect, [u8; 4]),
    /// A box can be seen to end at this side.
    Edge(Rect, Side),
    /// Next to nothing is painted here.
    Empty(Rect),
    /// Letters of this colour would not stand out from what is painted here.
    Faint(Rect, [u8; 4]),
}

fn share(pixels: &[Rgb], test: impl Fn(Rgb) -> bool) -> f64 {
    pixels.iter().filter(|pixel| test(**pixel)).count() as f64 / pixels.len().max(1) as f64
}

impl Proof {
    pub fn place(&self) -> Rect {
        let rect = match *self {
            Proof::Edge(rect, side) => side.strip(rect.grown(4.0), 8.0),
            Proof::Empty(rect) => return rect,
            Proof::Ink(rect, _) | Proof::PaintedOver(rect, _) | Proof::Filled(rect, _) | Proof::Faint(rect, _) => rect,
        };
        Rect { width: rect.width.min(LONGEST_LOOK), height: rect.height.min(LONGEST_LOOK), ..rect }
    }

    /// Changes when the place has grown or shrunk enough to be worth another look.
    pub fn magnitude(&self) -> i32 {
        self.place().area().max(1.0).log(4.0) as i32
    }

    pub fn holds_in(&self, photo: &Photo) -> bool {
        let pixels = photo.colours_in(self.place());
        let Some(ground) = commonest(&pixels) else { return false };
        match *self {
            Proof::Ink(_, colour) => {
                let ink = laid_on(ground, colour);
                // Where letters pile up, they may be the commonest colour themselves.
                let farthest = pixels.iter().map(|pixel| distance(*pixel, ink)).max().unwrap_or(0);
                farthest > 3 * NOTICEABLE && share(&pixels, |pixel| distance(pixel, ink) <= farthest / 3) > 0.015
            }
            Proof::PaintedOver(_, behind) => share(&pixels, |pixel| distance(pixel, behind) > NOTICEABLE) > 0.6,
            Proof::Filled(_, colour) => share(&pixels, |it| distance(it, laid_on(it, colour)) <= 3 * NOTICEABLE) > 0.3,
            Proof::Edge(_, side) => shows_edge(photo, self.place(), side),
            Proof::Empty(_) => share(&pixels, |pixel| distance(pixel, ground) > NOTICEABLE) < SPECK,
            Proof::Faint(_, colour) => {
                let stands_out = |pixel: Rgb| {
                    let ink = laid_on(pixel, colour);
                    contrast(pixel, ink) >= LEAST_CONTRAST || distance(pixel, ink) >= OTHER_HUE
                };
                share(&pixels, stands_out) < 0.03
            }
        }
    }
}

/// Whether the colour changes across a strip, along most of its length.
fn shows_edge(photo: &Photo, strip: Rect, side: Side) -> bool {
    const SAMPLES: usize = 16;
    let changes_at = |sample: &usize| {
        let along = (*sample as f64 + 0.5) / SAMPLES as f64;
        let pixels = photo.colours_in(match side.is_upright() {
            true => Rect { y: strip.y + strip.height * along, height: 0.5, ..strip },
            false => Rect { x: strip.x + strip.width * along, width: 0.5, ..strip },
        });
        pixels.iter().any(|pixel| distance(*pixel, pixels[0]) > NOTICEABLE / 2)
    };
    (0..SAMPLES).filter(changes_at).count() * 2 > SAMPLES
}
