//! One search: each reading of a target in turn, gathered, narrowed and ranked.

use rustc_hash::FxHashSet;
use truetap_driver::{ElementId, Role};
use truetap_types::{Relation, Target};

use crate::fit::{Fit, Wanted};
use crate::gather::{Candidate, Search};
use crate::phrase::{Reading, parsed_readings};
use crate::purpose::Purpose;
use crate::rank::{MOST_MEASURED, ids, keep_best};
use crate::roles::Noun;
use crate::scene::{Need, Scene};

const DEEPEST_ANCHOR: u8 = 4;

/// What a target names. More than one element is a tie, unless all were asked for.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Found {
    pub elements: Vec<ElementId>,
    /// Where hovering or scrolling may bring a missing target out.
    pub lead: Option<ElementId>,
    /// The part of the target that named nothing, if that was its anchor.
    pub missing_anchor: Option<String>,
    /// The elements only mention the words, or hold them as their text: they are no containers.
    pub by_text: bool,
}

impl<'a> Scene<'a> {
    pub fn locate(&self, target: &Target, purpose: Purpose) -> Result<Found, Need> {
        self.locate_at_depth(target, purpose, 0)
    }

    /// The parts of the screen that each match of a target stands for as a container.
    pub fn regions(&self, found: &Found) -> Vec<Vec<ElementId>> {
        let mut regions: Vec<Vec<ElementId>> = Vec::new();
        for element in found.elements.iter().filter_map(|id| self.screen.get(*id)) {
            let is_text =
                found.by_text && (element.labels.is_empty() || element.invites_tap() || element.role == Role::Image);
            let region = if is_text || element.role == Role::Heading && found.by_text {
                self.section_of(element)
            } else {
                vec![element.id]
            };
            if !regions.contains(&region) {
                regions.push(region);
            }
        }
        // A dialog and its own title are one place.
        let outermost = regions.clone();
        regions.retain(|region| {
            !outermost.iter().any(|other| {
                other != region
                    && other.iter().any(|root| region.iter().all(|id| id != root && self.screen.is_inside(*id, *root)))
            })
        });
        regions
    }

    fn locate_at_depth(&self, target: &Target, purpose: Purpose, depth: u8) -> Result<Found, Need> {
        let search = |floor| Search { purpose, floor, depth };
        let loosest = |label: Option<&str>| match purpose {
            Purpose::See | Purpose::Read | Purpose::Region => Fit::Mention,
            Purpose::Anchor if label.is_some_and(|label| Wanted::new(label).is_distinctive()) => Fit::Mention,
            _ => Fit::Part,
        };
        let words = match target {
            _ if depth > DEEPEST_ANCHOR => return Ok(Found::default()),
            Target::Query(query) => {
                return self.search(&Reading::of_query(query), search(loosest(query.text.as_deref())));
            }
            Target::Words(words) => words,
        };
        // Any reading by a whole label comes before any by part of one, and those before a noun alone.
        let readings: Vec<Reading> = std::iter::once(Reading::of_label(words)).chain(parsed_readings(words)).collect();
        let (labelled, by_noun): (Vec<&Reading>, Vec<&Reading>) =
            readings.iter().partition(|reading| reading.label.is_some());
        let whole = labelled.iter().map(|reading| (*reading, Fit::Implied));
        let partly = labelled.iter().map(|reading| (*reading, Fit::Part));
        let mentioned = labelled
            .iter()
            .map(|reading| (*reading, loosest(reading.label.as_deref())))
            .filter(|(_, fit)| *fit == Fit::Mention);
        let mut miss = Found::default();
        for (reading, floor) in
            whole.chain(partly).chain(by_noun.into_iter().map(|it| (it, Fit::Part))).chain(mentioned)
        {
            let found = self.search(reading, search(floor))?;
            if !found.elements.is_empty() {
                return Ok(found);
            }
            miss = Found {
                lead: miss.lead.or(found.lead),
                missing_anchor: miss.missing_anchor.or(found.missing_anchor),
                ..miss
            };
        }
        Ok(miss)
    }

    fn search(&self, reading: &Reading, search: Search) -> Result<Found, Need> {
        let wanted = reading.label.as_deref().map(Wanted::new);
        let mut found = Found {
            by_text: wanted.is_some() && reading.noun.is_none_or(|noun| noun == Noun::Plain),
            ..Found::default()
        };
        let mut candidates = self.gather(reading, wanted.as_ref(), search)?;
        if wanted.is_some() {
            candidates = self.merge_wrappers(candidates);
        }
        let mut relations: Vec<_> = reading.query.relations.iter().collect();
        relations.sort_by_key(|(relation, _)| !matches!(relation, Relation::Within | Relation::Row));
        for (relation, anchor) in relations {
            let purpose = if *relation == Relation::Within { Purpose::Region } else { Purpose::Anchor };
            let anchors = self.locate_at_depth(anchor, purpose, search.depth + 1)?;
            found.lead = anchors.elements.first().copied();
            if anchors.elements.is_empty() {
                let is_sure = *relation != Relation::Within || !candidates.is_empty();
                return Ok(Found { missing_anchor: is_sure.then(|| anchor.to_string()), ..Found::default() });
            }
            let rival_rows = self.rival_rows(&anchors.elements);
            if *relation != Relation::Within
                && rival_rows.len() > 1
                && reading.query.nth.is_none()
                && search.purpose.acts()
            {
                // The row itself is in doubt, even if only the hovered one shows its button.
                let sharing =
                    rival_rows.iter().filter(|anchor| !self.in_row_of(**anchor, &ids(&candidates)).is_empty()).count();
                if sharing < 2 && (sharing == 1 || *relation == Relation::Row) {
                    return Ok(Found { elements: rival_rows, ..found });
                }
            }
            candidates = self.narrow(candidates, *relation, &anchors)?;
        }
        if wanted.is_some() && reading.query.nth.is_none() {
            self.put_uncovered_first(&mut candidates, search.purpose)?;
        }
        found.elements = self.rank(candidates, reading, search.purpose)?;

        if let (Some(wanted), true) = (&wanted, reading.query.relations.is_empty() && search.purpose.acts()) {
            let in_row = found.elements.len() == 1
                && reading.query.nth.is_none()
                && self.row_around(found.elements[0]).is_some();
            if found.elements.is_empty() || in_row {
                let latent = self.elements.iter().filter(|it| self.is_latent(it, wanted)).map(|it| it.id);
                let latent: Vec<ElementId> = latent.take(MOST_MEASURED).collect();
                match (found.elements.first().copied(), &latent[..]) {
                    (None, [only]) => found.lead = Some(*only),
                    (None, _) => {}
                    // It shows only because the pointer happens to be on its row.
                    (Some(shown), _) => found.elements = self.rival_rows(&[&[shown], &latent[..]].concat()),
                }
            }
        }
        Ok(found)
    }

    /// One of these elements for each row that is a sibling of the first one's.
    fn rival_rows(&self, elements: &[ElementId]) -> Vec<ElementId> {
        let rows = elements.iter().take(MOST_MEASURED).filter_map(|id| Some((*id, self.row_around(*id)?.id)));
        let mut rows: Vec<(ElementId, ElementId)> = rows.collect();
        let list_of = |row: ElementId| self.screen.parent(row).map(|list| list.id);
        let list = rows.first().and_then(|(_, row)| list_of(*row));
        let mut seen = FxHashSet::default();
        rows.retain(|(_, row)| list_of(*row) == list && seen.insert(*row));
        rows.into_iter().map(|(id, _)| id).collect()
    }

    fn narrow(
        &self,
        mut candidates: Vec<Candidate<'a>>,
        relation: Relation,
        anchors: &Found,
    ) -> Result<Vec<Candidate<'a>>, Need> {
        if relation == Relation::Within {
            let roots: FxHashSet<ElementId> = self.regions(anchors).into_iter().flatten().collect();
            candidates.retain(|candidate| self.screen.lineage(candidate.element.id).any(|at| roots.contains(&at.id)));
            return Ok(candidates);
        }
        if relation != Relation::Row {
            keep_best(&mut candidates, |it| (it.fit.is_whole(), it.suit.0));
        }
        let (things, mut kept) = (ids(&candidates), FxHashSet::default());
        // Where the words stand both in a row and elsewhere, as in a toast, the row is meant.
        let in_rows: Vec<ElementId> =
            anchors.elements.iter().copied().filter(|it| self.row_around(*it).is_some()).collect();
        let anchors = if in_rows.is_empty() || relation != Relation::Row { &anchors.elements } else { &in_rows };
        for anchor in anchors.iter().take(MOST_MEASURED) {
            kept.extend(if relation == Relation::Row {
                self.in_row_of(*anchor, &things)
            } else {
                self.nearest(relation, *anchor, &things)?
            });
        }
        candidates.retain(|candidate| kept.contains(&candidate.element.id));
        Ok(candidates)
    }
}
