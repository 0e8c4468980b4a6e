//! The shortest known ways from one page to the others.

use std::collections::{HashSet, VecDeque};

use serde::Serialize;

use super::Map;
use crate::page_key;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Route {
    pub to: String,
    /// Empty if it is not known.
    pub title: String,
    pub taps: Vec<String>,
}

/// The last tap of a shortest way.
pub(super) struct Hop<'a> {
    pub from: &'a str,
    pub tap: &'a str,
    pub to: &'a str,
}

impl Map {
    /// At most `most` routes, the nearest first.
    pub fn routes_from(&self, page: &str, most: usize) -> Vec<Route> {
        let start = page_key(page);
        let mut routes: Vec<Route> = Vec::new();
        for Hop { from, tap, to } in self.explore(&start, &mut HashSet::new()).into_iter().take(most) {
            let mut taps = routes.iter().find(|it| it.to == from).map(|it| it.taps.clone()).unwrap_or_default();
            taps.push(tap.to_owned());
            routes.push(Route { to: to.to_owned(), title: self.title_of(to).to_owned(), taps });
        }
        routes
    }

    /// Breadth first, to each page that is not yet `reached`.
    pub(super) fn explore<'a>(&'a self, start: &'a str, reached: &mut HashSet<&'a str>) -> Vec<Hop<'a>> {
        reached.insert(start);
        let (mut hops, mut queue) = (Vec::new(), VecDeque::from([start]));
        while let Some(from) = queue.pop_front() {
            for (tap, to) in self.exits(from).filter(|(_, to)| reached.insert(to)) {
                hops.push(Hop { from, tap, to });
                queue.push_back(to);
            }
        }
        hops
    }
}
