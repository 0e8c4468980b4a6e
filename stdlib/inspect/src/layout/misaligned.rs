//! One of several like things that is out of line with the rest.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use truetap_driver::{Rect, Role, Traits};
use truetap_types::FindingKind;

use super::Suspect;
use super::overlap::UNSTEADY;
use super::proof::{Proof, Side};
use crate::drawing::Drawing;

/// Less is a lift under the pointer, and more is another place.
const OFFSETS: RangeInclusive<f64> = 5.0..=64.0;
const SAME: f64 = 1.5;
/// Fields belong together although each has a row and a cell of its own around it.
const FIELD_KINSHIP: usize = 3;
const SMALLEST: f64 = 20.0;

fn is_text_field(role: Role) -> bool {
    matches!(role, Role::TextBox | Role::ComboBox)
}

pub(super) fn suspects(drawing: &Drawing) -> Vec<Suspect> {
    let mut families: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, part) in drawing.parts.iter().enumerate() {
        let is_whole = drawing.drawn[index].is_some() && part.rect.width.min(part.rect.height) >= SMALLEST;
        if !is_whole || !drawing.is_painted(index) || part.is(Traits::PLACED) || drawing.is_within(index, UNSTEADY) {
            continue;
        }
        let is_field = is_text_field(part.role);
        let (kind, style) = if is_field { ("", 0) } else { (part.kind.as_str(), part.look.style) };
        let elders = drawing.layout.lineage(index).enumerate().skip(1).take(if is_field { FIELD_KINSHIP } else { 1 });
        elders.for_each(|(level, elder)| families.entry((elder, level, kind, style)).or_default().push(index));
    }
    let families = families.values().filter(|family| family.len() >= 3);
    families.flat_map(|family| [Side::Top, Side::Left].map(|side| strays(drawing, family, side))).flatten().collect()
}

/// Turned so that a row's and a column's line are both `y`.
fn turned(rect: Rect, side: Side) -> Rect {
    if side.is_upright() { Rect { x: rect.y, y: rect.x, width: rect.height, height: rect.width } } else { rect }
}

fn strays(drawing: &Drawing, family: &[usize], side: Side) -> Vec<Suspect> {
    let mut boxes: Vec<(usize, Rect)> = family.iter().map(|&it| (it, turned(drawing.parts[it].rect, side))).collect();
    boxes.sort_by(|a, b| a.1.y.total_cmp(&b.1.y));
    let lines = boxes.chunk_by(|a, b| b.1.y - a.1.y <= OFFSETS.end().min(0.6 * a.1.height.min(b.1.height)));
    lines.filter(|line| line.len() >= 3).filter_map(|line| stray(drawing, line, side)).collect()
}

fn stray(drawing: &Drawing, line: &[(usize, Rect)], side: Side) -> Option<Suspect> {
    let usual = line[line.len() / 2].1;
    let (odd, rest): (Vec<_>, Vec<_>) = line.iter().copied().partition(|(_, rect)| (rect.y - usual.y).abs() > SAME);
    let &[(index, rect)] = &odd[..] else { return None };
    let (offset, part) = (rect.y - usual.y, &drawing.parts[index]);
    let is_like = |(_, other): &(usize, Rect)| (other.height - rect.height).abs() <= SAME;
    // A shorter thing may be centred, or end where the others do.
    let is_lined_up = |(_, other): &(usize, Rect)| {
        (other.bottom() - rect.bottom()).abs() <= SAME || (other.centre().y - rect.centre().y).abs() <= SAME
    };
    let is_field = is_text_field(part.role) && side.is_upright();
    let is_shifted = if is_field { !rest.iter().any(is_lined_up) } else { rest.iter().all(is_like) };
    // The middle one of three is raised to recommend it.
    let is_featured =
        rest.len() == 2 && side == Side::Top && offset < 0.0 && (rest[0].1.x < rect.x) != (rest[1].1.x < rect.x);
    let is_beside = rest.iter().all(|(_, other)| other.gap_x(&rect) > -SAME);
    // Two fields after captions of the same length are in line by chance, and so is wrapped text.
    let is_by_chance = side.is_upright()
        && if is_field { rest.len() < 3 && !rest.iter().all(is_like) } else { part.is(Traits::INLINE) };
    if !OFFSETS.contains(&offset.abs())
        || !is_shifted
        || is_featured
        || !is_beside
        || is_by_chance
        || drawing.is_hidden(index, part.rect)
    {
        return None;
    }
    let way = match (side.is_upright(), offset > 0.0) {
        (true, true) => "to the right of the others in its column",
        (true, false) => "to the left of the others in its column",
        (false, true) => "lower than the others in its row",
        (false, false) => "higher than the others in its row",
    };
    let message = format!("{} is {:.0} px {way}", drawing.name(index), offset.abs());
    Some(
        Suspect::new(drawing, FindingKind::Misaligned, &[index], part.rect, message)
            .proved_by(Proof::Edge(part.rect, side)),
    )
}
