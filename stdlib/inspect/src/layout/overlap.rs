//! Things that are drawn over each other by mistake.

use truetap_driver::{Form, Rect, Role, Traits};
use truetap_types::FindingKind;

use super::Suspect;
use super::proof::{Proof, Side};
use crate::drawing::{Bands, Drawing, Stroke};

/// With these, a box says little of where things are painted.
pub(super) const UNSTEADY: Traits = Traits::DISTORTED.union(Traits::ANIMATED);
/// A thing that was placed over the page and is taller than this is a panel, not a tag or a button.
const TALLEST_TAG: f64 = 72.0;
/// Smaller things, such as avatars, are stacked on purpose.
const SMALLEST_CARD: f64 = 80.0;
const LEAST_SHARED: f64 = 6.0;
/// Thousands of labels in a heap are one fault, and every pair need not be listed.
const MOST_PAIRS_A_LINE: usize = 8;

pub(super) fn suspects(drawing: &Drawing) -> Vec<Suspect> {
    let is_plain = |stroke: &&Stroke| !drawing.is_within(stroke.part, UNSTEADY | Traits::DECORATIVE);
    let strokes: Vec<&Stroke> = drawing.strokes.iter().filter(is_plain).collect();
    let (mut earlier, mut suspects) = (Bands::default(), Vec::new());
    for (index, stroke) in strokes.iter().enumerate() {
        let pairs = earlier.meeting(stroke.drawn).take(MOST_PAIRS_A_LINE);
        suspects.extend(pairs.filter_map(|(other, shared)| words_on_words(drawing, [strokes[other], stroke], shared)));
        earlier.add(index, stroke.drawn);
    }
    for stroke in strokes {
        let meeting =
            drawing.surfaces.meeting(stroke.drawn).filter(|(surface, _)| !drawing.holds(*surface, stroke.part));
        suspects.extend(meeting.filter_map(|(surface, shared)| words_and_thing(drawing, stroke, surface, shared)));
    }
    let mut earlier = Bands::default();
    for (index, rect) in (0..drawing.parts.len()).filter_map(|index| Some((index, solid_box(drawing, index)?))) {
        let pairs = earlier.meeting(rect).filter(|(other, _)| !drawing.holds(*other, index)).take(MOST_PAIRS_A_LINE);
        suspects.extend(pairs.filter_map(|(other, shared)| thing_on_thing(drawing, [other, index], shared)));
        earlier.add(index, rect);
    }
    suspects
}

fn by_depth(drawing: &Drawing, [one, other]: [usize; 2]) -> [usize; 2] {
    if drawing.is_over(one, other) { [other, one] } else { [one, other] }
}

fn words_on_words(drawing: &Drawing, strokes: [&Stroke; 2], shared: Rect) -> Option<Suspect> {
    let [lower, upper] = by_depth(drawing, strokes.map(|stroke| stroke.part));
    let (below, above) = (&drawing.parts[lower], &drawing.parts[upper]);
    let [small, large] = [f64::min, f64::max].map(|pick| pick(strokes[0].ink.height, strokes[1].ink.height));
    // The same words twice make a shadow or an outline, and a huge word behind small ones is a backdrop.
    let is_effect =
        lower != upper && below.text.trim() == above.text.trim() && shared.area() > 0.6 * strokes[0].drawn.area();
    let is_backdrop = large > 3.0 * small && large > 40.0;
    let is_formula =
        drawing.layout.lineage(upper).any(|at| drawing.parts[at].kind == "math" || drawing.parts[at].kind == "ruby");
    let floats = drawing.branch(upper, lower).any(|at| drawing.parts[at].is(Traits::FLOATING));
    if shared.width < 0.4 * small || shared.height < 0.25 * small || is_effect || is_backdrop || is_formula || floats {
        return None;
    }
    // A line that ends in an ellipsis has two boxes: the whole of it, and the part that shows.
    let is_one_line = lower == upper && (strokes[0].ink.y - strokes[1].ink.y).abs() < 1.0;
    if is_one_line || drawing.is_hidden(lower, shared) || drawing.is_hidden(upper, shared) {
        return None;
    }
    let message = match lower == upper {
        true => format!("the lines of {} are printed over each other", drawing.name(upper)),
        false => format!("{} and {} are printed over each other", drawing.name(lower), drawing.name(upper)),
    };
    let rect = strokes[0].drawn.union(&strokes[1].drawn).grown(3.0);
    let suspect = Suspect::new(drawing, FindingKind::Overlap, &[lower, upper], rect, message);
    Some(suspect.proved_by(Proof::Ink(shared, below.look.colour)).proved_by(Proof::Ink(shared, above.look.colour)))
}

/// Whether something was put over another thing on purpose.
fn is_laid_over(drawing: &Drawing, upper: usize, lower: usize) -> bool {
    let is_overlay = |at: usize| {
        let part = &drawing.parts[at];
        let is_panel = part.rect.height > TALLEST_TAG || drawing.passages_in(at).len() > 2;
        let is_lone_picture = part.form == Form::Picture && part.rect.height < 3.0 * TALLEST_TAG;
        part.is(Traits::PINNED | Traits::FLOATING | UNSTEADY)
            || (part.is(Traits::PLACED) && is_panel && !is_lone_picture)
    };
    let tops = [(upper, lower), (lower, upper)]
        .map(|(one, other)| drawing.branch(one, other).last().map(|at| &drawing.parts[at]));
    let is_stack = matches!(tops, [Some(one), Some(other)]
        if one.kind == other.kind && one.is(Traits::PULLED | Traits::PLACED) && one.rect.width < SMALLEST_CARD
            && (one.rect.height - other.rect.height).abs() < 2.0 && (one.rect.width - one.rect.height).abs() < 8.0);
    is_stack || drawing.branch(upper, lower).any(is_overlay)
}

/// A bar that stays at the top, over the page's title, which no scrolling brings out from under it.
fn buries_heading(drawing: &Drawing, bar: usize, text: usize) -> bool {
    let (layout, rect) = (drawing.layout, drawing.parts[bar].rect);
    let screen = layout.viewport.rect();
    let is_bar = rect.y <= 1.0 && rect.width >= 0.9 * screen.width && rect.height < 0.3 * screen.height;
    let has_own_title = || drawing.passages_in(bar).iter().any(|it| it.text == drawing.parts[text].text.trim());
    is_bar
        && layout.page.y >= 0.0
        && drawing.is_within(bar, Traits::PINNED)
        && !drawing.is_within(bar, UNSTEADY | Traits::MODAL)
        && !drawing.is_within(text, Traits::PLACED | Traits::PINNED)
        && layout.lineage(text).any(|at| drawing.parts[at].role == Role::Heading)
        && layout.clippers(text).all(|at| !drawing.parts[at].is(Traits::SCROLLS_Y))
        && !has_own_title()
}

fn words_and_thing(drawing: &Drawing, stroke: &Stroke, thing: usize, shared: Rect) -> Option<Suspect> {
    let (text, size) = (stroke.part, stroke.ink.height);
    if shared.width < size || shared.height < 0.45 * size || !drawing.is_painted(thing) {
        return None;
    }
    let overlap = |message| {
        Suspect::new(drawing, FindingKind::Overlap, &[text, thing], stroke.drawn.union(&shared).grown(3.0), message)
    };
    if drawing.is_over(thing, text) {
        // What hides all of a passage has taken its place, as one slide does another's.
        let passage = drawing.passage_of(text)?.rect;
        let hides_all = drawing.drawn[thing]?.grown(4.0).intersection(&passage)?.area() > 0.9 * passage.area();
        // A whole line that lies under a panel leaves no sign of itself.
        let is_tucked_away = shared.area() > 0.95 * stroke.drawn.area() && drawing.passages_in(thing).len() > 2;
        let is_meant = hides_all || is_tucked_away || is_laid_over(drawing, thing, text);
        let is_fault = drawing.hides(thing) && (!is_meant || buries_heading(drawing, thing, text));
        // What lies on a cover hides nothing that the cover didn't.
        let is_on_a_cover =
            || drawing.covers(text, shared).any(|it| it != thing && drawing.holds(it, thing) && drawing.hides(it));
        if !is_fault || drawing.is_hidden(thing, shared) || is_on_a_cover() {
            return None;
        }
        let suspect = overlap(format!("{} hides part of {}", drawing.name(thing), drawing.name(text)));
        let cover = &drawing.parts[thing];
        return Some(suspect.proved_by(match cover.form == Form::Picture || cover.is(Traits::PATTERNED) {
            true => Proof::PaintedOver(shared, drawing.ground(text, shared)?),
            false => Proof::Filled(shared, cover.look.background),
        }));
    }
    // Words that stay in their own block were meant to lie on what is behind it.
    let block = drawing.parts[drawing.passage_of(text)?.block].rect;
    let has_strayed = block.intersection(&shared).is_none_or(|own| own.area() < 0.3 * shared.area());
    let is_solid = drawing.parts[thing].form == Form::Picture || drawing.parts[thing].role.is_control();
    let is_placed =
        |one, other| drawing.branch(one, other).any(|at| drawing.parts[at].is(Traits::PLACED | Traits::PINNED));
    if !has_strayed || !is_solid || is_placed(text, thing) || is_placed(thing, text) || drawing.is_hidden(text, shared)
    {
        return None;
    }
    let suspect = overlap(format!("{} runs into {}", drawing.name(text), drawing.name(thing)));
    Some(suspect.proved_by(Proof::Ink(shared, drawing.parts[text].look.colour)))
}

/// The box of a control, a picture or a card.
fn solid_box(drawing: &Drawing, index: usize) -> Option<Rect> {
    let part = &drawing.parts[index];
    let is_card = part.rect.width.min(part.rect.height) >= SMALLEST_CARD && !part.is(Traits::PLACED);
    let is_control = part.role.is_control() && part.role != Role::Link;
    let is_wrapped = part.is(Traits::INLINE) && !is_control && part.form != Form::Picture;
    let is_solid = (is_control || is_card) && !is_wrapped && drawing.is_painted(index);
    drawing.drawn[index].filter(|_| is_solid && !drawing.is_within(index, UNSTEADY | Traits::DECORATIVE))
}

fn thing_on_thing(drawing: &Drawing, pair: [usize; 2], shared: Rect) -> Option<Suspect> {
    let [lower, upper] = by_depth(drawing, pair);
    let (below, above) = (&drawing.parts[lower], &drawing.parts[upper]);
    let are_controls = below.role.is_control() && above.role.is_control();
    let are_peers = below.parent == above.parent && (&below.kind, below.look.style) == (&above.kind, above.look.style);
    // A search button lies in its field, and a collage is pulled together.
    let is_inset = shared.area() > 0.8 * below.rect.area().min(above.rect.area());
    let is_collage =
        !are_controls && above.form == Form::Picture && (above.is(Traits::PULLED) || below.is(Traits::PULLED));
    let is_fault =
        (are_controls || are_peers) && shared.width.min(shared.height) >= LEAST_SHARED && !is_inset && !is_collage;
    if !is_fault || is_laid_over(drawing, upper, lower) || drawing.is_hidden(upper, shared) {
        return None;
    }
    let side = Side::ALL
        .into_iter()
        .max_by(|a, b| a.excess(below.rect, above.rect).total_cmp(&b.excess(below.rect, above.rect)))?;
    let message = format!("{} lies over {}", drawing.name(upper), drawing.name(lower));
    let suspect = Suspect::new(drawing, FindingKind::Overlap, &pair, below.rect.union(&above.rect), message);
    Some(if are_controls { suspect } else { suspect.proved_by(Proof::Edge(shared, side)) })
}
