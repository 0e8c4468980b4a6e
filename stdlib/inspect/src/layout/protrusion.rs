//! Things that stick out of the box that should hold them.

use truetap_driver::{Form, Rect, Role, Traits};
use truetap_types::FindingKind;

use super::Suspect;
use super::overlap::UNSTEADY;
use super::proof::{Proof, Side};
use crate::drawing::Drawing;

const LEAST_EXCESS: f64 = 4.0;
/// Boxes and icons are often a little larger than what holds them.
const LEAST_EXCESS_OF_A_BOX: f64 = 8.0;

pub(super) fn suspects(drawing: &Drawing) -> Vec<Suspect> {
    let is_whole = |&index: &usize| {
        let part = &drawing.parts[index];
        let is_wrapped =
            part.is(Traits::INLINE) && part.form == Form::Box && !part.role.is_field() && part.role != Role::Button;
        drawing.is_painted(index) && !is_wrapped
    };
    let things = (0..drawing.parts.len()).filter(is_whole).filter_map(|index| Some((index, drawing.drawn[index]?)));
    let words = drawing.strokes.iter().map(|stroke| (stroke.part, stroke.drawn));
    things.chain(words).filter_map(|(index, rect)| protruding(drawing, index, rect)).collect()
}

fn protruding(drawing: &Drawing, index: usize, rect: Rect) -> Option<Suspect> {
    let (part, layout) = (&drawing.parts[index], drawing.layout);
    let is_covered = |at: usize| {
        drawing.hides(index) && Side::ALL.iter().all(|side| side.excess(drawing.parts[at].rect, rect) <= 1.0)
    };
    let holder = layout.lineage(index).skip(1).find(|&at| drawing.is_painted(at) && !is_covered(at))?;
    let (frame, is_text) = (drawing.parts[holder].rect, part.form == Form::Text);
    // The box of what flows in a line is as high as its font, whatever is in it.
    let has_height = !drawing.parts[holder].is(Traits::INLINE) || drawing.parts[holder].role == Role::Button;
    let least = if is_text { LEAST_EXCESS } else { LEAST_EXCESS_OF_A_BOX };
    let mut sides = Side::ALL.into_iter().filter(|side| has_height || side.is_upright());
    let side = sides.find(|side| side.excess(rect, frame) >= least)?;
    let excess = side.excess(rect, frame);
    let is_put_there = layout.lineage(index).take_while(|&at| at != holder).map(|at| &drawing.parts[at]).any(|at| {
        at.is(Traits::PLACED | Traits::PINNED) || (at.is(Traits::PULLED) && side.excess(at.rect, frame) >= excess - 2.0)
    });
    // What lies wholly outside its box looks like the next thing on the page.
    let whole = drawing.passage_of(index).map_or(rect, |passage| passage.rect);
    let crosses = whole.intersection(&frame).is_some_and(|inside| inside.width.min(inside.height) >= LEAST_EXCESS);
    let outside = side.strip(rect, excess.min(if side.is_upright() { rect.width } else { rect.height }));
    if is_put_there
        || !crosses
        || drawing.is_within(index, UNSTEADY | Traits::DECORATIVE | Traits::IN_CONTROL)
        || drawing.is_hidden(index, outside)
    {
        return None;
    }
    // Whichever of its cells happens to lie on the edge, it is the table that doesn't fit.
    let is_wide_table =
        |&at: &usize| drawing.parts[at].kind == "table" && side.excess(drawing.parts[at].rect, frame) >= excess - 2.0;
    let table = layout.lineage(index).take_while(|&at| at != holder).filter(is_wide_table).last();
    let (culprit, reach) = table.map_or((index, excess), |at| (at, side.excess(drawing.parts[at].rect, frame)));
    let message = format!(
        "{} sticks out of its {} by {reach:.0} px at the {}",
        drawing.name(culprit),
        drawing.noun(holder),
        side.name()
    );
    let suspect = Suspect::new(drawing, FindingKind::Protrusion, &[culprit], rect.grown(3.0), message);
    let near = frame.intersection(&rect.grown(200.0))?;
    // A box that sticks out may hide most of the edge that it crosses.
    let edge = match side.is_upright() {
        true if !is_text && rect.height > 0.4 * near.height => Side::Bottom,
        false if !is_text && rect.width > 0.4 * near.width => Side::Left,
        _ => side,
    };
    Some(suspect.proved_by(Proof::Edge(near, edge)).proved_by(match is_text {
        true => Proof::Ink(outside, part.look.colour),
        false => Proof::Edge(rect, side),
    }))
}
