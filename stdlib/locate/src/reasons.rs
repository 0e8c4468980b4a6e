//! How a search came to its answer, for a person who asks.

use truetap_driver::ElementId;
use truetap_types::Target;

use crate::fit::Fit;
use crate::gather::Candidate;
use crate::phrase::{Reading, readings};
use crate::purpose::{Purpose, Suit};
use crate::rank::ids;
use crate::scene::{Need, Scene};
use crate::search::{Search, attempts};

const MOST_RANKED: usize = 20;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ranking {
    /// How the target was understood.
    pub reading: String,
    /// The chosen first, then the better before the worse.
    pub matches: Vec<Ranked>,
    /// How many were chosen. More than one is a tie.
    pub chosen: usize,
    /// What is like it, but doesn't answer to it.
    pub near_misses: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ranked {
    pub element: ElementId,
    pub description: String,
    pub reasons: Vec<String>,
}

fn fit_in_words(fit: Fit) -> &'static str {
    match fit {
        Fit::Verbatim | Fit::Exact => "whole label",
        Fit::Synonym => "a synonym",
        Fit::Decorated => "whole label, but for a glyph or a figure",
        Fit::Implied => "by its icon, or the text beside it",
        Fit::Part => "part of its label",
        Fit::Mention => "its label says more",
    }
}

impl<'a> Scene<'a> {
    pub fn ranking(&self, target: &Target, purpose: Purpose) -> Result<Ranking, Need> {
        let mut ranking = self.rank_matches(target, purpose)?;
        ranking.near_misses = self.nearest_names(target);
        ranking.near_misses.retain(|name| !ranking.matches.iter().any(|ranked| ranked.description.starts_with(name)));
        Ok(ranking)
    }

    fn rank_matches(&self, target: &Target, purpose: Purpose) -> Result<Ranking, Need> {
        let readings = match target {
            Target::Words(words) => readings(words, purpose),
            Target::Query(query) => vec![Reading::of_query(query)],
        };
        for (reading, floor) in attempts(&readings, purpose) {
            let found = self.search(reading, Search { purpose, floor, depth: 0 })?;
            if !found.elements.is_empty() {
                return self.rank_reading(reading, purpose, &found.elements);
            }
        }
        // Of readings that fail, the one that says most shows best what was missing.
        let mut nearest = Ranking::default();
        for reading in &readings {
            let ranking = self.rank_reading(reading, purpose, &[])?;
            if nearest.reading.is_empty() || (nearest.matches.is_empty() && !ranking.matches.is_empty()) {
                nearest = ranking;
            }
        }
        Ok(nearest)
    }

    fn rank_reading(&self, reading: &Reading, purpose: Purpose, chosen: &[ElementId]) -> Result<Ranking, Need> {
        let wanted = reading.label.as_deref().map(|label| self.wanted(label));
        let mut candidates =
            self.gather(reading, wanted.as_ref(), Search { purpose, floor: Fit::Mention, depth: 0 })?;
        let is_meant = |it: &Candidate| chosen.contains(&it.element.id);
        let least_likeness = candidates.iter().filter(|it| is_meant(it)).map(|it| it.likeness).min();
        candidates.retain(|it| wanted.is_some() || Some(it.likeness) >= least_likeness);
        let place = |it: &Candidate| chosen.iter().position(|id| *id == it.element.id).unwrap_or(usize::MAX);
        candidates.sort_by_key(|it| (place(it), std::cmp::Reverse((it.fit.is_whole(), it.suit, it.fit))));
        candidates.truncate(MOST_RANKED);
        self.require_measures(ids(&candidates))?;

        let mut excluded_by = Vec::new();
        for (relation, anchor) in &reading.query.relations {
            let (anchors, mut kept) = (self.locate_anchor(anchor, *relation, 0)?, candidates.clone());
            match anchors.elements.is_empty() {
                true => kept.clear(),
                false => self.narrow(&mut kept, *relation, &anchors)?,
            }
            let absent = if anchors.elements.is_empty() { ", which is not on the screen" } else { "" };
            excluded_by.push((ids(&kept), format!("fails {}: {anchor}{absent}", relation.key())));
        }
        let matches = candidates.iter().map(|candidate| {
            let element = candidate.element.id;
            let is_chosen = chosen.contains(&element);
            let traits = [
                wanted.as_ref().map(|_| fit_in_words(candidate.fit)),
                wanted.as_ref().map(|_| if candidate.suit == Suit::Poor { "plain text" } else { "can be acted on" }),
                self.measure(element).is_some_and(|measure| measure.covered).then_some("covered"),
            ];
            let failed = excluded_by.iter().filter(|(kept, _)| !is_chosen && !kept.contains(&element));
            let reasons = traits.into_iter().flatten().map(str::to_owned).chain(failed.map(|(_, why)| why.clone()));
            Ranked { element, description: self.describe_in_place(element), reasons: reasons.collect() }
        });
        Ok(Ranking {
            reading: self.describe_reading(reading),
            matches: matches.collect(),
            chosen: chosen.len(),
            near_misses: Vec::new(),
        })
    }

    fn describe_reading(&self, reading: &Reading) -> String {
        let query = &reading.query;
        let label = reading.label.as_ref().map(|label| format!("label {:?}", self.words.translate(label)));
        let selectors = [("id", &query.id), ("css", &query.css), ("xpath", &query.xpath)].into_iter();
        let parts = [
            label,
            reading.noun.map(|noun| format!("role {}", noun.name())),
            reading.focused.then(|| "focused".into()),
        ];
        let parts = (parts.into_iter().flatten())
            .chain(selectors.filter_map(|(key, value)| Some(format!("{key} {:?}", value.as_ref()?))))
            .chain(query.relations.iter().map(|(relation, anchor)| format!("{} {anchor}", relation.key())))
            .chain(query.nth.map(|nth| format!("nth {nth}")));
        parts.collect::<Vec<_>>().join(", ")
    }
}
