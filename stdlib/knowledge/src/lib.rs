//! What is known of an app: the business's notes, and the map that passing runs teach.

mod lesson;
mod map;
mod notes;
mod page_key;

pub use lesson::{Lesson, Passage, Visit};
pub use map::{KnowledgeError, Map, PageEntry, Route, RouteEntry};
pub use notes::{Note, Notes};
pub use page_key::page_key;
