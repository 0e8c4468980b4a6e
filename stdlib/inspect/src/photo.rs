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

    pub fn points_of(&self, pixels: PixelRect) -> Rect {
        let in_points = [pixels.x, pixels.y, pixels.width, pixels.height].map(|it| f64::from(it) / self.scale());
        Rect::from(in_points).shifted(self.rect.x, self.rect.y)
    }
}
