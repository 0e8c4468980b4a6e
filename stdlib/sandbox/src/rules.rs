//! A case's mock rules, and which of them answers a request.

use truetap_driver::{Reply, Request};

use crate::{RequestPattern, cors};

#[derive(Debug, Clone)]
pub struct Rule<A> {
    pub pattern: RequestPattern,
    /// The rule steps aside after this many hits.
    pub times: Option<u32>,
    pub hits: u32,
    pub answer: A,
}

impl<A> Rule<A> {
    fn would_answer(&self, method: &str, url: &str) -> bool {
        self.times.is_none_or(|times| self.hits < times)
            && self.pattern.is_for_sockets() == (method == Request::SOCKET)
            && self.pattern.matches(method, url)
    }
}

#[derive(Debug, PartialEq)]
pub enum Matched<'a, A> {
    Rule(&'a A),
    /// The answer to a preflight for a request that a rule would answer. Neither a hit nor a miss.
    Preflight(Reply),
    None,
}

#[derive(Debug, Clone)]
pub struct Rules<A> {
    oldest_first: Vec<Rule<A>>,
}

impl<A> Default for Rules<A> {
    fn default() -> Self {
        Self { oldest_first: Vec::new() }
    }
}

impl<A> Rules<A> {
    pub fn add(&mut self, pattern: RequestPattern, times: Option<u32>, answer: A) {
        self.oldest_first.push(Rule { pattern, times, hits: 0, answer });
    }

    /// Finds the newest rule that matches and has hits left, and counts the hit.
    pub fn route(&mut self, request: &Request) -> Matched<'_, A> {
        let asked_about = cors::preflight_method(request);
        let method = asked_about.unwrap_or(&request.method);
        match self.oldest_first.iter_mut().rfind(|rule| rule.would_answer(method, &request.url)) {
            None => Matched::None,
            Some(_) if asked_about.is_some() => Matched::Preflight(cors::preflight_reply(request)),
            Some(rule) => {
                rule.hits = rule.hits.saturating_add(1);
                Matched::Rule(&rule.answer)
            }
        }
    }

    /// In the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &Rule<A>> {
        self.oldest_first.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.oldest_first.is_empty()
    }
}
