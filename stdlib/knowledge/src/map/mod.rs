//! The app's pages, their controls, and which tap leads where.

mod drawing;
mod file;
mod learning;
mod routes;

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::Serialize;

pub use file::KnowledgeError;
pub use routes::Route;

const EXPIRES_AFTER_DAYS: i32 = 90;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PageEntry {
    pub page: String,
    pub title: String,
    /// Sorted.
    pub controls: Vec<String>,
    pub source: String,
    pub date: Date,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RouteEntry {
    pub from: String,
    pub tap: String,
    pub to: String,
    pub source: String,
    pub date: Date,
}

/// Which case taught an entry, and when.
#[derive(Debug, Clone, PartialEq)]
struct Stamp {
    source: String,
    date: Date,
}

#[derive(Debug, Clone, PartialEq)]
struct Page {
    title: String,
    controls: BTreeMap<String, Date>,
    stamp: Stamp,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Tap {
    page: String,
    target: String,
}

#[derive(Debug, Clone, PartialEq)]
struct Destination {
    page: String,
    stamp: Stamp,
}

/// Load one for each run: lessons learned on one `Map` are held against each other.
#[derive(Debug, Clone, Default)]
pub struct Map {
    pages: BTreeMap<String, Page>,
    routes: BTreeMap<Tap, Destination>,
    since_loading: learning::Observations,
}

/// Maps are equal if their files would be.
impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        self.pages == other.pages && self.routes == other.routes
    }
}

fn days_old(date: Date, today: Date) -> i32 {
    (today - date).get_days()
}

impl Map {
    /// Drops what is over 90 days old.
    pub fn expire(&mut self, today: Date) {
        let is_current = |date: Date| days_old(date, today) <= EXPIRES_AFTER_DAYS;
        self.routes.retain(|_, to| is_current(to.stamp.date));
        self.pages.retain(|_, page| is_current(page.stamp.date));
        self.pages.values_mut().for_each(|page| page.controls.retain(|_, date| is_current(*date)));
    }

    /// Sorted by path.
    pub fn pages(&self) -> impl Iterator<Item = PageEntry> {
        self.pages.iter().map(|(path, page)| PageEntry {
            page: path.clone(),
            title: page.title.clone(),
            controls: page.controls.keys().cloned().collect(),
            source: page.stamp.source.clone(),
            date: page.stamp.date,
        })
    }

    /// The taps that change the page, sorted by page and tap.
    pub fn routes(&self) -> impl Iterator<Item = RouteEntry> {
        self.routes.iter().map(|(tap, to)| RouteEntry {
            from: tap.page.clone(),
            tap: tap.target.clone(),
            to: to.page.clone(),
            source: to.stamp.source.clone(),
            date: to.stamp.date,
        })
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({ "pages": self.pages().collect::<Vec<_>>(), "routes": self.routes().collect::<Vec<_>>() })
    }

    /// Each tap on a page, and where it leads.
    fn exits<'a>(&'a self, page: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let onwards = self.routes.range(Tap { page: page.to_owned(), target: String::new() }..);
        onwards.take_while(move |(tap, _)| tap.page == page).map(|(tap, to)| (&*tap.target, &*to.page))
    }

    fn title_of(&self, page: &str) -> &str {
        self.pages.get(page).map_or("", |it| &it.title)
    }
}
