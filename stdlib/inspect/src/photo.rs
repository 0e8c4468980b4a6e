//! A picture together with the part of the screen that it shows.

use truetap_driver::{Layout, Rect};
use truetap_vision::{Picture, PixelRect};

#[derive(Debug, Clone)]
pub struct Photo {
    pub picture: Picture,
    /// In points; the picture's pixels may be finer.
    pub rect: Rect,
}

/// A photo, and the layout of the whole screen at that time.
#[derive(Debug, Clone)]
pub struct View {
    pub photo: Photo,
    pub layout: std::sync::Arc<Layout>,
}

impl Photo {
    /// Pixels to a point.
    pub fn scale(&self) -> f64 {
        f64::from(self.picture.width()) / self.rect.width
    }

    pub fn pixels_of(&self, rect: Rect) -> PixelRect {
        let (Rect { x, y, width, height }, scale) = (rect.shifted(-self.rect.x, -self.rect.y), self.scale());
        PixelRect::covering(x * scale, y * scale, width * scale, height * scale)
    }

    /// The part of a box that the photo shows.
    pub fn crop(&self, rect: Rect) -> Photo {
        let pixels = self.pixels_of(rect).clipped(self.picture.width(), self.picture.height());
        Photo { picture: self.picture.crop(pixels), rect: self.points_of(pixels) }
    }

    pub(crate) fn colours_in(&self, rect: Rect) -> Vec<[u8; 3]> {
        let pixels = self.pixels_of(rect).clipped(self.picture.width(), self.picture.height());
        pixels.points().filter_map(|(x, y)| self.picture.pixel(x, y)).collect()
    }

    /// Draws a line around a box.
    pub fn outline(&mut self, rect: Rect, colour: [u8; 3]) {
        let outer = rect.grown(2.0);
        let (upright, level) = (Rect { width: 2.0, ..outer }, Rect { height: 2.0, ..outer });
        for side in [upright, upright.shifted(rect.width + 2.0, 0.0), level, level.shifted(0.0, rect.height + 2.0)] {
            self.picture.fill(self.pixels_of(side), colour);
        }
    }

    pub fn points_of(&self, pixels: PixelRect) -> Rect {
        let in_points = [pixels.x, pixels.y, pixels.width, pixels.height].map(|it| f64::from(it) / self.scale());
        Rect::from(in_points).shifted(self.rect.x, self.rect.y)
    }
}
