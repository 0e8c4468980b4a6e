//! Words that are cut off with no sign that there is more.

use truetap_driver::{Rect, Role, Traits};
use truetap_types::FindingKind;

use super::Suspect;
use super::overlap::UNSTEADY;
use super::proof::{Proof, Side};
use crate::drawing::{Drawing, Stroke};

const SLIDING_CLASSES: [&str; 8] = ["carousel", "slide", "swiper", "slick", "splide", "glide", "marquee", "ticker"];
/// A row of lower things is a menu or a table, not slides.
const LOWEST_SLIDE: f64 = 90.0;

pub(super) fn suspects(drawing: &Drawing) -> Vec<Suspect> {
    let steady = drawing.strokes.iter().filter(|stroke| !drawing.is_within(stroke.part, UNSTEADY | Traits::DECORATIVE));
    steady.filter_map(|stroke| cut_through(drawing, stroke).or_else(|| cut_short(drawing, stroke))).collect()
}

/// Whether what a window cuts is one of a row of slides, of which the next peeps in.
fn slides(drawing: &Drawing, inside: &[usize], window: Rect) -> bool {
    inside.iter().any(|&at| {
        let part = &drawing.parts[at];
        let classes = part.classes.to_ascii_lowercase();
        let is_next_slide = |other: usize| {
            let other = &drawing.parts[other];
            other.kind == part.kind
                && other.rect.gap_x(&part.rect) >= -1.0
                && (other.rect.width - part.rect.width).abs() < 2.0
        };
        let is_slide =
            part.rect.height >= LOWEST_SLIDE && part.role != Role::Cell && part.rect.width <= window.width + 1.0;
        let is_cut = Side::Left.excess(part.rect, window).max(Side::Right.excess(part.rect, window)) > 1.0;
        let has_next = || part.parent.is_some_and(|parent| drawing.children(parent).any(is_next_slide));
        is_cut && (SLIDING_CLASSES.iter().any(|class| classes.contains(class)) || (is_slide && has_next()))
    })
}

fn cut_through(drawing: &Drawing, stroke: &Stroke) -> Option<Suspect> {
    let (text, size) = (stroke.part, stroke.ink.height);
    let least = |side: Side| if side.is_upright() { (0.5 * size).max(4.0) } else { 0.25 * size };
    let side = Side::ALL.into_iter().find(|side| side.excess(stroke.ink, stroke.drawn) >= least(*side))?;
    let (clips, scrolls) = match side.is_upright() {
        true => (Traits::CLIPS_X, Traits::SCROLLS_X),
        false => (Traits::CLIPS_Y, Traits::SCROLLS_Y),
    };
    // The nearest window that it doesn't fit decides, and scrolling brings in all that a scroller holds.
    let cuts = |&at: &usize| {
        let part = &drawing.parts[at];
        part.is(scrolls) || (part.is(clips) && side.excess(stroke.ink, part.rect) >= least(side))
    };
    let clipper = drawing.layout.clippers(text).find(cuts);
    let window = clipper.map_or(drawing.layout.page, |at| drawing.parts[at].rect);
    let inside: Vec<usize> = drawing.layout.lineage(text).take_while(|&at| Some(at) != clipper).collect();
    let is_meant = inside.iter().chain(&clipper).any(|&at| drawing.parts[at].is(Traits::ELLIPSIS))
        || clipper.is_some_and(|at| drawing.parts[at].is(scrolls))
        || (clipper.is_none() && !side.is_upright())
        || (side.is_upright() && slides(drawing, &inside, window));
    let last_letters = side.strip(stroke.drawn, if side.is_upright() { 1.2 * size } else { 2.0 });
    if is_meant || stroke.drawn.width < size || drawing.covers(text, last_letters).next().is_some() {
        return None;
    }
    let by = clipper.map_or("the screen".to_owned(), |at| format!("its {}", drawing.noun(at)));
    let message = format!("{} is cut off at the {} edge of {by}", drawing.name(text), side.name());
    let suspect = Suspect::new(drawing, FindingKind::Clipped, &[text], stroke.drawn.grown(4.0), message);
    Some(suspect.proved_by(Proof::Ink(last_letters, drawing.parts[text].look.colour)))
}

/// A button whose caption wraps onto a line that it has no room for.
fn cut_short(drawing: &Drawing, stroke: &Stroke) -> Option<Suspect> {
    let text = &drawing.parts[stroke.part];
    let clipper = text.clipper.filter(|&at| drawing.parts[at].role == Role::Button)?;
    let button = &drawing.parts[clipper];
    let shows_cut = drawing.subtree(clipper).any(|at| drawing.parts[at].is(Traits::ELLIPSIS));
    if text.lines.last()?.centre().y < button.rect.bottom() || !button.is(Traits::CLIPS_Y) || shows_cut {
        return None;
    }
    let message = format!("the last line of {} does not fit its button", drawing.name(stroke.part));
    let suspect = Suspect::new(drawing, FindingKind::Clipped, &[stroke.part], button.rect, message);
    Some(suspect.proved_by(Proof::Ink(stroke.drawn, text.look.colour)))
}
