//! Rectangles in a picture's own pixels.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct PixelRect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl PixelRect {
    /// The pixels that a box touches, without any left of or above the picture.
    pub fn covering(x: f64, y: f64, width: f64, height: f64) -> Self {
        // The casts saturate, and turn NaN into zero.
        let span = |start: f64, length: f64| {
            let first = start.floor() as u32;
            (first, if length > 0.0 { ((start + length).ceil() as u32).saturating_sub(first) } else { 0 })
        };
        let ((x, width), (y, height)) = (span(x, width), span(y, height));
        Self { x, y, width, height }
    }

    pub fn right(self) -> u32 {
        self.x.saturating_add(self.width)
    }

    pub fn bottom(self) -> u32 {
        self.y.saturating_add(self.height)
    }

    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The part that lies in a picture of this size.
    pub fn clipped(self, width: u32, height: u32) -> Self {
        let (x, y) = (self.x.min(width), self.y.min(height));
        Self { x, y, width: self.right().min(width) - x, height: self.bottom().min(height) - y }
    }

    pub(crate) fn square(x: u32, y: u32, side: u32) -> Self {
        Self { x, y, width: side, height: side }
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self { x, y, width: self.right().max(other.right()) - x, height: self.bottom().max(other.bottom()) - y }
    }

    pub fn points(self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| (x, y)))
    }

    /// Squares that start every `step` pixels across a picture of this size, clipped to it.
    pub(crate) fn grid(width: u32, height: u32, side: u32, step: u32) -> impl Iterator<Item = Self> {
        let starts = move |length| (0..length).step_by(step as usize);
        starts(height).flat_map(move |y| starts(width).map(move |x| Self::square(x, y, side).clipped(width, height)))
    }
}
