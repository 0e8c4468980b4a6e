//! Words that are barely legible on what is behind them.

use truetap_driver::Traits;
use truetap_types::FindingKind;
use truetap_vision::distance;

use super::Suspect;
use super::proof::{LEAST_CONTRAST, OTHER_HUE, Proof};
use crate::colour::{contrast, hex, laid_on};
use crate::drawing::{Drawing, Stroke};

/// Larger words are read at any contrast, or are a watermark.
const LARGEST_FONT: f32 = 40.0;
const FAINT_ON_PURPOSE: Traits =
    Traits::DISABLED.union(Traits::DECORATIVE).union(Traits::STRUCK).union(Traits::ANIMATED);

pub(super) fn suspects(drawing: &Drawing) -> Vec<Suspect> {
    let has_modal =
        drawing.parts.iter().zip(&drawing.drawn).any(|(part, drawn)| part.is(Traits::MODAL) && drawn.is_some());
    let is_read = |stroke: &&Stroke| {
        let part = &drawing.parts[stroke.part];
        let is_behind_modal = has_modal && !drawing.is_within(stroke.part, Traits::MODAL);
        // Letters with no colour of their own are filled with a picture.
        !part.is(FAINT_ON_PURPOSE) && part.look.font_size < LARGEST_FONT && part.look.colour[3] > 0 && !is_behind_modal
    };
    let read = drawing.strokes.iter().filter(is_read);
    read.filter_map(|stroke| faint(drawing, stroke).filter(|_| !is_day_of_calendar(drawing, stroke.part))).collect()
}

/// The days of the months before and after are shown faintly.
fn is_day_of_calendar(drawing: &Drawing, text: usize) -> bool {
    let is_day = |words: &str| words.trim().parse::<u8>().is_ok_and(|day| (1..=31).contains(&day));
    let is_week = |at: usize| {
        let days = drawing.passages_in(at).iter().filter(|passage| is_day(&passage.text)).count();
        matches!(days, 7 | 35 | 42)
    };
    is_day(&drawing.parts[text].text) && drawing.layout.lineage(text).take(5).any(is_week)
}

fn faint(drawing: &Drawing, stroke: &Stroke) -> Option<Suspect> {
    let (text, colour) = (stroke.part, drawing.parts[stroke.part].look.colour);
    let ground = drawing.ground(text, stroke.drawn);
    let how = match ground.map(|ground| (laid_on(ground, colour), ground)) {
        Some((ink, ground)) if contrast(ink, ground) >= LEAST_CONTRAST || distance(ink, ground) >= OTHER_HUE => {
            return None;
        }
        Some((ink, ground)) => {
            format!(": {} on {} is a contrast of {:.1} to 1", hex(ink), hex(ground), contrast(ink, ground))
        }
        None => " on the picture behind it".to_owned(),
    };
    if stroke.drawn.area() < 0.5 * stroke.ink.area() || drawing.covers(text, stroke.drawn).next().is_some() {
        return None;
    }
    let message = format!("{} is barely legible{how}", drawing.name(text));
    let suspect = Suspect::new(drawing, FindingKind::LowContrast, &[text], stroke.drawn.grown(4.0), message);
    let suspect = suspect.proved_by(Proof::Faint(stroke.drawn, colour));
    Some(if ground.is_some() { suspect.caused_by((colour, ground)) } else { suspect })
}
