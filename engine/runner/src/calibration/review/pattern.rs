//! A mock that no request matched.

use std::collections::{BTreeMap, BTreeSet};

use truetap_bindings::literals::Notation;
use truetap_driver::Request;
use truetap_sandbox::RequestPattern;
use truetap_steps::Sounding;

use super::{Review, Reviewed, json_in};
use crate::calibration::note::NoteKind::{Change, NeedsAPerson, Unchecked};
use crate::calibration::patterns::corrections;
use crate::calibration::proposals::Proposal;
use crate::calibration::rewriting::Edit;
use crate::calibration::shapes::Shape;
use crate::calibration::survey::Use;

/// The query is left out, as it may carry a token.
fn described(request: &Request) -> String {
    let url = url::Url::parse(&request.url).ok();
    url.map_or(request.method.clone(), |url| {
        format!("{} {}{}", request.method, url.origin().ascii_serialization(), url.path())
    })
}

impl Review<'_> {
    pub(super) fn check_pattern(&self, found: &mut Reviewed) {
        let mut by_pattern: BTreeMap<&str, Vec<&Use>> = BTreeMap::new();
        self.uses.iter().for_each(|it| by_pattern.entry(&it.record.pattern).or_default().push(it));
        let parsed = |text: &str| RequestPattern::parse(text).ok().map(|pattern| pattern.to_string());
        let literal = self.pattern.as_ref().and_then(|it| it.written.resolved().scalar()?.as_str());
        let literal = literal.filter(|text| by_pattern.keys().all(|used| parsed(text).as_deref() == Some(used)));
        for (pattern, uses) in by_pattern {
            let is_missed = |it: &&Use| it.record.hits == 0 && !it.record.optional;
            match uses.iter().any(|it| it.record.hits > 0) {
                false => self.check_unmatched(literal.unwrap_or(pattern), literal.is_some(), &uses, found),
                true if uses.iter().any(is_missed) => {
                    found.notes.push(self.note(NeedsAPerson, pattern, "it is hit in some cases, but not in all"));
                }
                true => found.proposals.extend(literal.and_then(|same| self.proposal_of(same))),
            }
        }
    }

    fn check_unmatched(&self, pattern: &str, is_literal: bool, uses: &[&Use], found: &mut Reviewed) {
        let Ok(parsed) = RequestPattern::parse(pattern) else { return };
        let is_optional = uses.iter().all(|it| it.record.optional);
        let mut say = |kind, text: String| found.notes.push(self.note(kind, pattern, text));
        let soundings = || uses.iter().flat_map(|it| it.soundings);
        let unused = if is_optional { Unchecked } else { NeedsAPerson };
        if soundings().any(|it| parsed.matches(&it.request.method, &it.request.url)) {
            return say(unused, "its request came before the mock was made, or a newer mock answered it".into());
        }
        let mut seen = BTreeSet::new();
        let live: Vec<&Sounding> =
            soundings().filter(|it| it.rule.is_none() && seen.insert((&it.request.method, &it.request.url))).collect();
        let meant = self.patterns_meant(pattern, &live, is_optional);
        match &meant[..] {
            [] => {
                let nearest = parsed.nearest(live.iter().map(|it| &it.request));
                let hint = nearest.map(|it| format!("; the nearest was {}", described(it))).unwrap_or_default();
                say(unused, format!("no request matched it{hint}"));
            }
            [new] => match self.proposal_of(new).filter(|_| is_literal) {
                Some(proposal) => {
                    let reasons = vec![self.note(Change, pattern, format!("the request is now {new}"))];
                    found.proposals.push(Proposal { reasons, ..proposal });
                }
                None => say(NeedsAPerson, format!("the request is now {new}, but the pattern is computed")),
            },
            several => say(NeedsAPerson, format!("no request matched it, and it may mean {}", several.join(" or "))),
        }
    }

    /// An optional mock is expected to go unused, so only a clear slip in its address counts.
    fn patterns_meant(&self, pattern: &str, live: &[&Sounding], is_optional: bool) -> Vec<String> {
        let own = self.body().map(|body| body.written.value());
        let is_alike = |sounding: &Sounding| {
            let real = sounding.reply.as_ref().and_then(|reply| json_in(&reply.body));
            let shape = real.as_ref().and_then(|real| Shape::of(vec![real]));
            shape.zip(own.as_ref()).is_some_and(|(shape, own)| shape.resembles(own))
        };
        let method = |pattern: &str| pattern.split_whitespace().rev().nth(1).map(str::to_owned);
        let is_usable =
            |new: &String| !self.discretion.suspects(new) && (!is_optional || method(new) == method(pattern));
        let meant = |is_bold: bool| -> BTreeSet<String> {
            // A page is never taken for the data of the same name.
            let of_data = live.iter().filter(|it| it.request.resource != "document" || own.is_none());
            of_data
                .flat_map(|it| corrections(pattern, &it.request, is_bold && is_alike(it)))
                .filter(is_usable)
                .collect()
        };
        let clear = meant(false);
        if clear.is_empty() && !is_optional { meant(true) } else { clear }.into_iter().collect()
    }

    fn proposal_of(&self, new: &str) -> Option<Proposal> {
        let source = self.pattern.as_ref()?;
        let span = source.written.resolved().span.clone();
        let keeps_backticks = source.text[span.clone()].starts_with('`') && !new.contains(['`', '$', '\\']);
        let text = if keeps_backticks { format!("`{new}`") } else { Notation::Rhai.value(&new.into()) };
        let edits = vec![Edit { span, text, outline: new.to_owned() }];
        Some(Proposal { file: source.file.clone(), notation: source.notation, edits, reasons: Vec::new() })
    }
}
