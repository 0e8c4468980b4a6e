//! How a lesson changes the map. What says nothing new changes nothing, since the file is kept in git.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use truetap_types::shortened;

use super::{Destination, Map, Page, Stamp, Tap, days_old};
use crate::{Lesson, Passage, Visit, page_key};

const RENEWED_AFTER_DAYS: i32 = 30;
const MOST_PAGES: usize = 2_000;
const MOST_CONTROLS_A_PAGE: usize = 40;
const MOST_ROUTES: usize = 10_000;
/// Data can make a new tap for every row.
const MOST_ROUTES_A_PAGE: usize = 100;
/// A longer title, label or source is shortened.
const LONGEST_TEXT: usize = 200;
/// A longer path or tap is not learned, since a part of it is of no use.
const LONGEST_KEY: usize = 500;

/// What the lessons have shown, kept so that their order makes no difference.
#[derive(Debug, Clone, Default)]
pub(super) struct Observations {
    /// `None` for a tap that was missing, or has led to different pages.
    outcomes: BTreeMap<Tap, Option<String>>,
    /// By page and label.
    missing_controls: BTreeSet<(String, String)>,
    titles: BTreeMap<String, Titles>,
}

#[derive(Debug, Clone)]
struct Titles {
    stored: Option<(String, Stamp)>,
    seen: BTreeMap<String, Stamp>,
}

impl Titles {
    /// The stored title if it still holds, or else the first in the alphabet.
    fn chosen(&self, page: &str) -> Option<(&String, &Stamp)> {
        let first = self.seen.iter().min_by_key(|(title, _)| title.is_empty())?;
        let Some((title, stamp)) = &self.stored else { return Some(first) };
        let is_old = is_due(stamp.date, first.1.date);
        // Each record has a title of its own, and a page may be seen before it has any.
        let differs_by_record = page.contains('*') && !title.is_empty();
        let holds = first.0.is_empty() || (!title.is_empty() && self.seen.contains_key(title));
        Some(match (holds, is_old) {
            (true, true) => (title, self.seen.get(title).unwrap_or(first.1)),
            (_, false) if holds || differs_by_record => (title, stamp),
            _ => first,
        })
    }
}

/// A date far ahead came from a wrong clock, and would never expire.
fn is_due(date: Date, today: Date) -> bool {
    days_old(date, today).abs() > RENEWED_AFTER_DAYS
}

fn tidied(text: &str) -> String {
    shortened(&text.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_TEXT)
}

fn is_usable(key: &str) -> bool {
    !key.trim().is_empty() && key.chars().count() <= LONGEST_KEY
}

impl Map {
    /// Only a case that passed adds to the map, but any case drops what it contradicts.
    pub fn learn(&mut self, lesson: &Lesson, source: &str, passed: bool, today: Date) {
        let stamp = Stamp { source: shortened(source, LONGEST_TEXT), date: today };
        let tap_on = |page: &str, target: &str| Tap { page: page_key(page), target: target.to_owned() };
        for (page, target) in &lesson.missing {
            self.observe(tap_on(page, target), None);
            self.drop_control(page_key(page), target);
        }
        for Passage { from, tap, to } in &lesson.passages {
            self.observe(tap_on(from, tap), Some(page_key(to)));
        }
        if passed {
            lesson.visits.iter().for_each(|visit| self.add_page(visit, &stamp));
            lesson.passages.iter().for_each(|passage| self.add_route(tap_on(&passage.from, &passage.tap), &stamp));
        }
    }

    fn observe(&mut self, tap: Tap, led_to: Option<String>) {
        let outcome = self.since_loading.outcomes.entry(tap.clone()).or_insert_with(|| led_to.clone());
        if *outcome != led_to {
            *outcome = None;
        }
        if self.routes.get(&tap).map(|to| &to.page) != outcome.as_ref() {
            self.routes.remove(&tap);
        }
    }

    /// Only a target that is nothing but a quoted label says that the control is gone.
    fn drop_control(&mut self, path: String, target: &str) {
        let Ok(label) = serde_json::from_str::<String>(target).map(|it| tidied(&it)) else { return };
        if let Some(page) = self.pages.get_mut(&path) {
            page.controls.remove(&label);
        }
        self.since_loading.missing_controls.insert((path, label));
    }

    fn add_route(&mut self, tap: Tap, stamp: &Stamp) {
        let Some(Some(to)) = self.since_loading.outcomes.get(&tap) else { return };
        let is_wanted = match self.routes.get(&tap) {
            Some(known) => is_due(known.stamp.date, stamp.date),
            None => self.routes.len() < MOST_ROUTES && self.exits(&tap.page).count() < MOST_ROUTES_A_PAGE,
        };
        if is_wanted && *to != tap.page && [&tap.page, &tap.target, to].iter().all(|it| is_usable(it)) {
            self.routes.insert(tap, Destination { page: to.clone(), stamp: stamp.clone() });
        }
    }

    fn add_page(&mut self, visit: &Visit, stamp: &Stamp) {
        let path = page_key(&visit.page);
        let stored = self.pages.get(&path).map(|page| (page.title.clone(), page.stamp.clone()));
        if !is_usable(&path) || (stored.is_none() && self.pages.len() >= MOST_PAGES) {
            return;
        }
        let Observations { titles, missing_controls, .. } = &mut self.since_loading;
        let titles = titles.entry(path.clone()).or_insert(Titles { stored, seen: BTreeMap::new() });
        let seen = titles.seen.entry(tidied(&visit.title)).or_insert_with(|| stamp.clone());
        if is_due(seen.date, stamp.date) {
            *seen = stamp.clone();
        }
        let Some((title, page_stamp)) = titles.chosen(&path) else { return };
        let mut controls = self.pages.remove(&path).map(|page| page.controls).unwrap_or_default();
        for label in visit.controls.iter().map(|it| tidied(it)).filter(|it| !it.is_empty()) {
            let has_room = controls.len() < MOST_CONTROLS_A_PAGE;
            let is_wanted = controls.get(&label).map_or(has_room, |date| is_due(*date, stamp.date));
            if is_wanted && !missing_controls.contains(&(path.clone(), label.clone())) {
                controls.insert(label, stamp.date);
            }
        }
        // A page that is due is renewed, whichever of its titles was seen.
        let page_stamp = if is_due(page_stamp.date, stamp.date) { stamp } else { page_stamp };
        self.pages.insert(path, Page { title: title.clone(), controls, stamp: page_stamp.clone() });
    }
}
