//! Which of a project's cases are wanted.

use truetap_bindings::Declared;
use truetap_report::Shard;

use crate::{Case, Problem};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Selection {
    /// A case needs one of these, if there are any.
    pub tags: Vec<String>,
    /// Part of a case's name, or a regular expression for it, in any letter case.
    pub grep: Option<String>,
    /// If there are any, a test runs in those of these that it allows.
    pub regions: Vec<String>,
    pub shard: Option<Shard>,
}

impl Selection {
    pub(crate) fn regions_for<'a>(&'a self, test: &'a Declared) -> Vec<Option<&'a str>> {
        let (own, asked) = (&test.options.regions, &self.regions);
        // A test with a mistake is reported whichever regions are asked for.
        let takes_any = asked.is_empty() || test.fault.is_some();
        match own.is_empty() {
            true if takes_any => vec![None],
            true => asked.iter().map(|region| Some(region.as_str())).collect(),
            false => own.iter().filter(|it| takes_any || asked.contains(it)).map(|it| Some(it.as_str())).collect(),
        }
    }

    pub(crate) fn filter(&self) -> impl Fn(&Case) -> bool {
        // Names hold brackets and question marks of their own, so the words are also tried as they stand.
        let words = self.grep.as_ref().map(|grep| grep.to_lowercase());
        let ends_in_mark = |grep: &&String| {
            let mark = grep.rsplit_once('[').and_then(|(_, rest)| rest.strip_suffix(']'));
            mark.is_some_and(|mark| mark.chars().all(char::is_alphanumeric))
        };
        let pattern = self.grep.as_ref().filter(|grep| !ends_in_mark(grep));
        let pattern = pattern.and_then(|grep| regex::RegexBuilder::new(grep).case_insensitive(true).build().ok());
        move |case| {
            let tags = &case.test.options.tags;
            let has = |wanted: &String| tags.iter().any(|tag| tag.to_lowercase() == wanted.to_lowercase());
            let is_named = |words: &String| {
                case.name.to_lowercase().contains(words) || pattern.as_ref().is_some_and(|it| it.is_match(&case.name))
            };
            // A file that doesn't load may hold any case.
            let is_unknown = case.test.fault.as_ref().is_some_and(|fault| fault.stops_file);
            is_unknown || ((self.tags.is_empty() || self.tags.iter().any(has)) && words.as_ref().is_none_or(is_named))
        }
    }

    pub(crate) fn leaves_nothing(&self) -> Problem {
        let tags = (!self.tags.is_empty()).then(|| format!("the tag {}", self.tags.join(" or ")));
        let name = self.grep.as_ref().map(|grep| format!("a name that matches {grep:?}"));
        let regions = (!self.regions.is_empty()).then(|| format!("the region {}", self.regions.join(" or ")));
        let wanted: Vec<String> = tags.into_iter().chain(name).chain(regions).collect();
        Problem::new("no case selected", format!("no case has {}", wanted.join(" and ")))
            .help("`truetap list` shows them all")
    }
}
