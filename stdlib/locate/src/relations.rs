//! Narrowing candidates by where they stand to an anchor.

use truetap_driver::{ElementId, Rect};
use truetap_types::Relation;

use crate::rows::Kinship;
use crate::scene::{Need, Scene};

/// Distances this close are a tie.
const SAME_DISTANCE: f64 = 2.0;
const MOST_MEASURED: usize = 2000;

fn is_on_side(relation: Relation, anchor: Rect, thing: Rect) -> bool {
    let centre = thing.centre();
    match relation {
        Relation::Above => centre.y < anchor.y && thing.bottom() <= anchor.centre().y,
        Relation::Below => centre.y > anchor.bottom() && thing.y >= anchor.centre().y,
        Relation::LeftOf => centre.x < anchor.x,
        Relation::RightOf => centre.x > anchor.right(),
        _ => true,
    }
}

fn is_aligned(relation: Relation, anchor: Rect, thing: Rect) -> bool {
    let (in_column, in_line) = (anchor.gap_x(&thing) < 0.0, anchor.gap_y(&thing) < 0.0);
    match relation {
        Relation::Above | Relation::Below => in_column,
        Relation::LeftOf | Relation::RightOf => in_line,
        _ => in_column || in_line,
    }
}

impl Scene<'_> {
    /// Those of `things` in the anchor's own row.
    pub(crate) fn in_row_of(&self, anchor: ElementId, things: &[ElementId]) -> Vec<ElementId> {
        // Only the nearest in the tree can share its row, which spares judging every row of a long table.
        for around in self.screen.lineage(anchor) {
            let inside: Vec<ElementId> =
                things.iter().copied().filter(|thing| self.screen.is_inside(*thing, around.id)).collect();
            if !inside.is_empty() {
                let shares_row =
                    |thing: &ElementId| matches!(self.kinship(anchor, *thing, &inside), Kinship::SameRow(_));
                return inside.iter().take(MOST_MEASURED).copied().filter(shares_row).collect();
            }
        }
        Vec::new()
    }

    /// The nearest of `things` on one side of an anchor; several if they tie.
    pub(crate) fn nearest(
        &self,
        relation: Relation,
        anchor: ElementId,
        things: &[ElementId],
    ) -> Result<Vec<ElementId>, Need> {
        let things: Vec<ElementId> = things
            .iter()
            .copied()
            .filter(|thing| !self.screen.is_inside(anchor, *thing) || relation == Relation::Near)
            .collect();
        let in_row = self.in_row_of(anchor, &things);
        if relation == Relation::Near && in_row.len() == 1 && self.row_around(anchor).is_some() {
            return Ok(in_row);
        }
        let pool = if things.len() > MOST_MEASURED { &in_row } else { &things };
        self.require_measures(pool.iter().copied().chain([anchor]))?;
        let Some(from) = self.measure(anchor) else { return Ok(Vec::new()) };

        let mut ranked: Vec<((bool, bool), f64, ElementId)> = Vec::new();
        for &thing in pool {
            let Some(rect) =
                self.measure(thing).map(|measure| measure.rect).filter(|rect| is_on_side(relation, from.ink, *rect))
            else {
                continue;
            };
            // A heading's column is as wide as its block, not as its words.
            let aligned = is_aligned(relation, from.ink, rect)
                || (relation != Relation::Near && is_aligned(relation, from.rect, rect));
            let shares_row = in_row.contains(&thing) && self.row_around(anchor).is_some();
            let is_another_rows = !in_row.contains(&thing)
                && match (relation, self.kinship(anchor, thing, &things)) {
                    (Relation::Near, Kinship::OtherRow(_)) => true,
                    (Relation::LeftOf | Relation::RightOf, Kinship::OtherRow(marked)) => marked && !aligned,
                    (Relation::Above | Relation::Below, Kinship::OtherRow(marked)) => !marked && !aligned,
                    _ => false,
                };
            if !is_another_rows {
                ranked.push(((shares_row, aligned), from.ink.distance(&rect), thing));
            }
        }
        let best = ranked.iter().map(|(standing, ..)| *standing).max();
        ranked.retain(|(standing, ..)| Some(*standing) == best);
        let least = ranked.iter().map(|(_, distance, _)| *distance).fold(f64::INFINITY, f64::min);
        Ok(ranked
            .into_iter()
            .filter(|(_, distance, _)| *distance <= least + SAME_DISTANCE)
            .map(|(.., thing)| thing)
            .collect())
    }
}
