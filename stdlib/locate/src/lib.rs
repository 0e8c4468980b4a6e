//! From a target and a screen to the elements that it names, or to a refusal.

mod describe;
mod fit;
mod gather;
mod icons;
mod labels;
mod order;
mod phrase;
mod purpose;
mod rank;
mod relations;
mod roles;
mod rows;
mod scene;
mod search;
mod text;
mod unlabelled;

pub use describe::describe;
pub use fit::pick_option;
pub use order::screen_order;
pub use purpose::Purpose;
pub use roles::role_names;
pub use scene::{Need, Scene};
pub use search::Found;
pub use text::{Phrase, fold};
