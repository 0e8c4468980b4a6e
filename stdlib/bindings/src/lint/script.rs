//! Checking one file, and the tests in it.

use rhai::Position;
use truetap_evidence::Failure;
use truetap_types::nearest;

use super::Remark;
use super::calls::remarks_on_call;
use super::names::{Names, is_standard};
use crate::engine::site_of;
use crate::functions::{Kind, function};
use crate::loading::{Declared, Library};
use crate::scripts::{Reached, Script, module_file};

impl Library {
    /// `users` are the files whose aliases and entries hold in it: itself, or for a module those that may import it.
    pub fn lint_file(&self, file: &str, users: &[String]) -> Vec<Remark> {
        let Ok(script) = self.scripts.compile(file) else { return Vec::new() };
        let names = Names::new(self, &script, users);
        let of_calls = script.syntax.calls().flat_map(|call| {
            let remarks = names.remark_on(call).into_iter().chain(remarks_on_call(call, &names));
            remarks.map(|remark| (call.position, remark))
        });
        let of_imports = script.syntax.imports.iter().filter_map(|import| {
            let unreadable = self.scripts.text(&module_file(&import.path)).err()?;
            Some((import.position, Remark::new("unknown_module", unreadable, None)))
        });
        let placed = of_calls.chain(of_imports).chain(unfilled_slots(&script));
        placed.map(|(at, remark)| Remark { failure: remark.failure.at(&site_of(file, at)), ..remark }).collect()
    }

    pub fn lint_test(&self, test: &Declared) -> Vec<Remark> {
        let (catalog, options) = (&self.catalog, &test.options);
        let unknown = |rule, noun, name: &String, known: Vec<&str>| {
            (!known.contains(&name.as_str()))
                .then(|| Remark { rule, failure: Failure::script(catalog.undeclared(noun, name, &known).message) })
        };
        let account =
            options.account.iter().filter_map(|it| unknown("unknown_account", "account", it, self.account_names()));
        let regions =
            options.regions.iter().filter_map(|it| unknown("unknown_region", "region", it, self.region_names()));
        let states = options.needs.iter().filter_map(|need| self.unknown_state(need));
        let idle = (test.fault.is_none() && options.skip.is_none() && !self.may_assert(test)).then(|| {
            let help = "assert something that its steps bring about; assertions in adapt/ don't count".to_owned();
            Remark::new("no_assertion", format!("the test {:?} asserts nothing", test.name), Some(help))
        });
        let remarks = account.chain(regions).chain(states).chain(idle);
        remarks.map(|remark| Remark { failure: remark.failure.at(&test.site), ..remark }).collect()
    }

    fn unknown_state(&self, need: &str) -> Option<Remark> {
        // An account whose secret is not set here may well have it.
        let accounts: Result<Vec<_>, _> = self.catalog.accounts.items.values().map(|it| it.value.as_ref()).collect();
        let states: Vec<&str> = accounts.ok()?.into_iter().flat_map(|it| &it.has).map(String::as_str).collect();
        let help = nearest(need, states.iter().copied()).map(|state| format!("did you mean `{state}`?"));
        (!states.contains(&need)).then(|| Remark::new("unknown_state", format!("no account has {need:?}"), help))
    }

    fn may_assert(&self, test: &Declared) -> bool {
        let aliases = self.aliases_for(Some(&test.file));
        let asserts = |name: &str| match function(name) {
            Some(function) => function.kind == Kind::Assertion,
            // Neither `call` nor a closure in a map can be followed, and a misspelt assertion is one mistake, not two.
            None => name == "call" || !is_standard(name),
        };
        test.closures.iter().any(|closure| {
            let start = (test.file.as_str(), closure.as_str());
            self.scripts.find_call(start, &aliases, Reached::Possibly, |name, _| asserts(name).then_some(())).is_some()
        })
    }
}

fn unfilled_slots(script: &Script) -> impl Iterator<Item = (Position, Remark)> {
    let rest_of_line = |at: &Position| {
        let line = script.text.lines().nth(at.line()? - 1)?;
        Some(line.chars().skip(at.position()? - 1).collect::<String>())
    };
    // JavaScript that is given to `js` has template literals of its own.
    let is_meant_to_be_filled = |text: String| {
        text.starts_with('"')
            && text.split_once("${").is_some_and(|(before, after)| !before.contains('`') && after.contains('}'))
    };
    script.syntax.unfilled_slots.iter().filter(move |at| rest_of_line(at).is_some_and(is_meant_to_be_filled)).map(
        |at| {
            let help = "put the text between backticks: `Total ${amount}`".to_owned();
            (*at, Remark::new("unfilled_text", "between double quotes, ${…} stays as it is".to_owned(), Some(help)))
        },
    )
}
