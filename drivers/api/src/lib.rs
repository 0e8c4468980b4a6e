//! What Truetap asks of a device: the Driver trait, screens, gestures and events.

mod geometry;
mod http;

pub use geometry::{Point, Rect, Size};
pub use http::{Headers, Interceptor, Reply, Request, Routing, header};
