//! Which cases a run has, and in what order.

use std::sync::Arc;

use truetap_bindings::{Declared, Inputs, STACK_BYTES, Scripts, list_tests};
use truetap_evidence::{Failure, Reason};
use truetap_report::Shard;

use crate::{Problem, Project, Settings};

const MOST_CASES: usize = 100_000;

/// Which of a project's cases are wanted.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Selection {
    /// A case needs one of these, if there are any.
    pub tags: Vec<String>,
    /// Part of a case's name, or a regular expression for it, in any letter case.
    pub grep: Option<String>,
    pub shard: Option<Shard>,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    pub test: Arc<Declared>,
    pub row: Option<usize>,
    /// Its place in the whole run, the same in every shard.
    pub order: usize,
}

impl Case {
    /// Why the case can't run on a platform, if that is known beforehand.
    pub fn exclusion(&self, platform: &str) -> Option<(Reason, String)> {
        let options = &self.test.options;
        let elsewhere = !options.platforms.is_empty() && !options.platforms.contains(&platform);
        let unsupported =
            elsewhere.then(|| (Reason::Unsupported, format!("it is only for {}", options.platforms.join(", "))));
        let unmet = || self.test.unmet_need(self.row).map(|failure| (failure.reason, failure.message));
        options.skip.clone().map(|reason| (Reason::Skipped, reason)).or(unsupported).or_else(unmet)
    }
}

pub struct Plan {
    pub project: Project,
    pub settings: Settings,
    pub shard: Option<Shard>,
    /// Only a shard's may be empty.
    pub cases: Vec<Case>,
    pub(crate) scripts: Scripts,
    pub(crate) inputs: Inputs,
}

impl Plan {
    /// Loads every script. If any doesn't load, nothing runs.
    pub fn new(project: Project, settings: Settings, selection: &Selection) -> Result<Plan, Vec<Problem>> {
        let inputs = Inputs { params: settings.params.clone(), ..Inputs::default() };
        settings.base_url.iter().filter_map(|url| url.password()).for_each(|password| inputs.secrets.add(password));
        let scripts = Scripts::new(project.root.clone());
        let mut plan = Plan { project, settings, shard: selection.shard, cases: Vec::new(), scripts, inputs };
        let tests = plan.load()?;
        let count: usize = tests.iter().map(|test| test.options.rows.unwrap_or(1)).sum();
        if count > MOST_CASES {
            return Err(vec![Problem::new(
                "too many cases",
                format!("there are {count}, and a run is limited to {MOST_CASES}"),
            )]);
        }
        let all = tests.into_iter().map(Arc::new).flat_map(|test| {
            let rows: Vec<Option<usize>> = test.options.rows.map_or(vec![None], |rows| (0..rows).map(Some).collect());
            rows.into_iter().map(move |row| {
                let name = row.map_or(test.name.clone(), |row| format!("{} [{}]", test.name, row + 1));
                Case { name, test: test.clone(), row, order: 0 }
            })
        });
        let is_selected = selection.filter();
        plan.cases = all.filter(is_selected).enumerate().map(|(order, case)| Case { order, ..case }).collect();
        if plan.cases.is_empty() {
            return Err(vec![plan.nothing_selected(count, selection)]);
        }
        plan.cases.retain(|case| selection.shard.is_none_or(|shard| case.order % shard.count + 1 == shard.index));
        Ok(plan)
    }

    /// Text with the run's secrets masked.
    pub fn mask(&self, text: &str) -> String {
        self.inputs.secrets.mask(text)
    }

    fn load(&self) -> Result<Vec<Declared>, Vec<Problem>> {
        let list_all = || {
            self.project
                .files
                .iter()
                .map(|file| (file, list_tests(&self.scripts, file, &self.inputs)))
                .collect::<Vec<_>>()
        };
        let listed = std::thread::scope(|scope| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, list_all).ok()?.join().ok()
        });
        let listed =
            listed.ok_or_else(|| vec![Problem::new("the scripts don't load", "the thread that reads them failed")])?;
        self.scripts.secret_names().iter().for_each(|name| drop(self.inputs.secret(name)));
        let (mut tests, mut problems) = (Vec::new(), Vec::new());
        for (file, outcome) in listed {
            match outcome {
                Ok(found) => tests.extend(found),
                Err(failure) => problems.push(self.problem(file, *failure)),
            }
        }
        problems.dedup_by(|a, b| a.excerpt.is_some() && (&a.message, &a.excerpt) == (&b.message, &b.excerpt));
        if problems.is_empty() { Ok(tests) } else { Err(problems) }
    }

    fn problem(&self, file: &str, failure: Failure) -> Problem {
        let mut excerpt = failure.site.and_then(|site| self.scripts.excerpt(&site)).map(Box::new);
        excerpt.iter_mut().flat_map(|excerpt| &mut excerpt.lines).for_each(|line| *line = self.mask(line));
        Problem {
            excerpt,
            help: failure.help,
            ..Problem::new(format!("{file} doesn't load"), self.mask(&failure.message))
        }
    }

    fn nothing_selected(&self, count: usize, selection: &Selection) -> Problem {
        let root = self.project.root.path().display();
        match (self.project.files.len(), count) {
            (0, _) => Problem::new("no case to run", format!("found no .rhai script in {root}"))
                .help("`truetap init` starts a project"),
            (_, 0) => {
                Problem::new("no case to run", "the scripts declare no test").help(r#"write test("name", || { ... })"#)
            }
            _ => {
                let tags = (!selection.tags.is_empty()).then(|| format!("the tag {}", selection.tags.join(" or ")));
                let name = selection.grep.as_ref().map(|grep| format!("a name that matches {grep:?}"));
                let wanted: Vec<String> = tags.into_iter().chain(name).collect();
                Problem::new("no case selected", format!("no case has {}", wanted.join(" and ")))
                    .help("`truetap list` shows them all")
            }
        }
    }
}

impl Selection {
    fn filter(&self) -> impl Fn(&Case) -> bool {
        // Names hold brackets and question marks of their own, so the words are also tried as they stand.
        let words = self.grep.as_ref().map(|grep| grep.to_lowercase());
        let pattern =
            self.grep.as_ref().and_then(|grep| regex::RegexBuilder::new(grep).case_insensitive(true).build().ok());
        let is_row = |grep: &String| {
            grep.rsplit_once('[')
                .and_then(|(_, rest)| rest.strip_suffix(']'))
                .is_some_and(|row| row.parse::<u32>().is_ok())
        };
        let pattern = pattern.filter(|_| !self.grep.iter().any(is_row));
        move |case| {
            let has =
                |wanted: &String| case.test.options.tags.iter().any(|tag| tag.to_lowercase() == wanted.to_lowercase());
            let is_named = |words: &String| {
                case.name.to_lowercase().contains(words) || pattern.as_ref().is_some_and(|it| it.is_match(&case.name))
            };
            (self.tags.is_empty() || self.tags.iter().any(has)) && words.as_ref().is_none_or(is_named)
        }
    }
}
