//! Places on a screen, in CSS pixels or points. Device pixels belong to pictures and never appear here.

use serde::{Deserialize, Serialize};

/// A place in the viewport.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A box in the viewport, stored as `[x, y, width, height]`.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(from = "[f64; 4]", into = "[f64; 4]")]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// The size of a viewport, stored as `[width, height]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Rect {
    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.y + self.height
    }

    pub fn area(&self) -> f64 {
        self.width * self.height
    }

    /// With this much more on every side; less, if it is negative.
    pub fn grown(&self, by: f64) -> Rect {
        Rect { x: self.x - by, y: self.y - by, width: self.width + 2.0 * by, height: self.height + 2.0 * by }
    }

    pub fn centre(&self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    pub fn contains(&self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// The horizontal space between two boxes; negative when they share a column.
    pub fn gap_x(&self, other: &Rect) -> f64 {
        self.x.max(other.x) - self.right().min(other.right())
    }

    /// The vertical space between two boxes; negative when they share a line.
    pub fn gap_y(&self, other: &Rect) -> f64 {
        self.y.max(other.y) - self.bottom().min(other.bottom())
    }

    /// The shortest way from one box's edge to the other's.
    pub fn distance(&self, other: &Rect) -> f64 {
        self.gap_x(other).max(0.0).hypot(self.gap_y(other).max(0.0))
    }

    pub fn intersection(&self, other: &Rect) -> Option<Rect> {
        let (width, height) = (-self.gap_x(other), -self.gap_y(other));
        (width > 0.0 && height > 0.0).then(|| Rect { x: self.x.max(other.x), y: self.y.max(other.y), width, height })
    }

    pub fn union(&self, other: &Rect) -> Rect {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Rect { x, y, width: self.right().max(other.right()) - x, height: self.bottom().max(other.bottom()) - y }
    }

    pub fn shifted(&self, dx: f64, dy: f64) -> Rect {
        Rect { x: self.x + dx, y: self.y + dy, ..*self }
    }
}

impl Size {
    pub fn rect(&self) -> Rect {
        Rect { x: 0.0, y: 0.0, width: self.width.into(), height: self.height.into() }
    }
}

impl Default for Size {
    fn default() -> Self {
        Size { width: 1280, height: 720 }
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Point { x, y }
    }
}

impl From<Point> for [f64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl From<[f64; 4]> for Rect {
    fn from([x, y, width, height]: [f64; 4]) -> Self {
        Rect { x, y, width, height }
    }
}

impl From<Rect> for [f64; 4] {
    fn from(rect: Rect) -> Self {
        [rect.x, rect.y, rect.width, rect.height]
    }
}

impl From<[u32; 2]> for Size {
    fn from([width, height]: [u32; 2]) -> Self {
        Size { width, height }
    }
}

impl From<Size> for [u32; 2] {
    fn from(size: Size) -> Self {
        [size.width, size.height]
    }
}
