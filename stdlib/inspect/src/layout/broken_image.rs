//! Pictures that failed to load.

use truetap_driver::Traits;
use truetap_types::{FindingKind, shortened};

use super::Suspect;
use crate::drawing::{Drawing, quoted};

/// A smaller picture counts visits, and is not for the eye.
const LEAST_SIDE: f64 = 8.0;

pub(super) fn suspects(drawing: &Drawing) -> Vec<Suspect> {
    let suspect = |index: usize| {
        let part = &drawing.parts[index];
        let rect = drawing.within_reach(index).filter(|rect| rect.width.min(rect.height) >= LEAST_SIDE)?;
        let file = part.address.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        let described =
            if part.text.is_empty() { "a picture".into() } else { format!("the picture {}", quoted(&part.text)) };
        let message = match file {
            "" => format!("{described} has no file to show"),
            file => format!("{described} did not load from {}", shortened(file, 60)),
        };
        let suspect = Suspect::new(drawing, FindingKind::BrokenImage, &[index], rect, message);
        (!drawing.is_hidden(index, rect)).then(|| suspect.caused_by(&part.address))
    };
    (0..drawing.parts.len()).filter(|&index| drawing.parts[index].is(Traits::BROKEN)).filter_map(suspect).collect()
}
