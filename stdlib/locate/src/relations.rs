//! Narrowing candidates by where they stand to an anchor.

use rustc_hash::FxHashSet;
use truetap_driver::{ElementId, Measure, Rect};
use truetap_types::Relation;

use crate::gather::Candidate;
use crate::kinship::{Kinship, MOST_PLACED, Rivals};
use crate::rank::{MOST_MEASURED, ids, keep_best};
use crate::scene::{Need, Scene};
use crate::search::Found;

/// Distances this close are a tie.
const SAME_DISTANCE: f64 = 2.0;

/// A thing on the right side of an anchor.
struct Neighbour {
    id: ElementId,
    kinship: Kinship,
    /// In the anchor's line or column.
    aligned: bool,
    distance: f64,
}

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

fn is_aligned(relation: Relation, anchor: Measure, thing: Rect) -> bool {
    match relation {
        // A heading's column is as wide as its block, not as its words.
        Relation::Above | Relation::Below => anchor.rect.union(&anchor.ink).gap_x(&thing) < 0.0,
        Relation::LeftOf | Relation::RightOf => anchor.rect.union(&anchor.ink).gap_y(&thing) < 0.0,
        _ => anchor.ink.gap_x(&thing) < 0.0 || anchor.ink.gap_y(&thing) < 0.0,
    }
}

impl Neighbour {
    /// Another row's thing is meant only when the relation points along a line that leads to it.
    fn belongs_elsewhere(&self, relation: Relation) -> bool {
        match (self.kinship, relation) {
            (Kinship::SameRow | Kinship::Unrelated, _) => false,
            (_, Relation::Near) => true,
            (Kinship::OtherRow, Relation::Above | Relation::Below) => false,
            _ => !self.aligned,
        }
    }
}

impl<'a> Scene<'a> {
    pub(crate) fn narrow(
        &self,
        candidates: &mut Vec<Candidate<'a>>,
        relation: Relation,
        anchors: &Found,
    ) -> Result<(), Need> {
        if relation == Relation::Within {
            let roots: FxHashSet<ElementId> = self.regions(anchors).into_iter().flatten().collect();
            candidates.retain(|candidate| self.screen.lineage(candidate.element.id).any(|at| roots.contains(&at.id)));
            return Ok(());
        }
        let mut anchors: Vec<ElementId> = anchors.elements.iter().copied().take(MOST_MEASURED).collect();
        if relation == Relation::Row {
            // Where the words stand both in a row and elsewhere, as in a toast, the row is meant.
            keep_best(&mut anchors, |anchor| self.row_of(*anchor).is_some());
        } else {
            keep_best(candidates, |it| (it.fit.is_whole(), it.suit));
        }
        let rivals = self.rivals(ids(candidates));
        let mut kept = FxHashSet::default();
        for anchor in anchors {
            kept.extend(match relation {
                Relation::Row => self.in_row_of(anchor, &rivals)?,
                _ => self.nearest(relation, anchor, &rivals)?,
            });
        }
        candidates.retain(|candidate| kept.contains(&candidate.element.id));
        Ok(())
    }

    /// The nearest rival on one side of an anchor; several if they tie.
    fn nearest(&self, relation: Relation, anchor: ElementId, rivals: &Rivals) -> Result<Vec<ElementId>, Need> {
        let has_row = self.row_of(anchor).is_some();
        let in_row = self.in_row_of(anchor, rivals)?;
        if relation == Relation::Near && has_row && in_row.len() == 1 {
            return Ok(in_row);
        }
        let things = if rivals.all.len() > MOST_PLACED { &in_row } else { &rivals.all };
        self.require_measures(things.iter().copied().chain([anchor]))?;
        let Some(from) = self.measure(anchor) else { return Ok(Vec::new()) };

        let mut neighbours = Vec::new();
        for &id in things.iter().filter(|it| relation == Relation::Near || !self.screen.is_inside(anchor, **it)) {
            let rect = self.measure(id).map(|measure| measure.rect);
            let Some(rect) = rect.filter(|rect| is_on_side(relation, from.ink, *rect)) else { continue };
            let kinship = if in_row.contains(&id) { Kinship::SameRow } else { self.kinship(anchor, id, rivals)? };
            let (aligned, distance) = (is_aligned(relation, from, rect), from.ink.distance(&rect));
            neighbours.push(Neighbour { id, kinship, aligned, distance });
        }
        // Where other rows have one and this row has none, the toolbar's is not meant either.
        let row_lacks_it = has_row && in_row.is_empty() && neighbours.iter().any(|it| it.belongs_elsewhere(relation));
        neighbours.retain(|it| !it.belongs_elsewhere(relation));
        neighbours.retain(|it| !row_lacks_it || (it.aligned && relation != Relation::Near));
        keep_best(&mut neighbours, |it| (has_row && in_row.contains(&it.id), it.aligned));
        let least = neighbours.iter().map(|it| it.distance).fold(f64::INFINITY, f64::min);
        Ok(neighbours.iter().filter(|it| it.distance <= least + SAME_DISTANCE).map(|it| it.id).collect())
    }
}
