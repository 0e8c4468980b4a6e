//! The tests of one file.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rhai::Dynamic;
use serde_json::Value;
use truetap_evidence::Failure;
use truetap_sheets::Sheet;
use truetap_types::Site;

use super::{Fault, Library, listed_row, not_set, stood_in_for};
use crate::adaptation::{Catalog, Origin};
use crate::arguments::to_json;
use crate::declare::Declaration;
use crate::functions::Aliases;
use crate::kept::Kept;
use crate::scripts::{Given, Reached};
use crate::test_options::{Data, TestOptions};

/// A test, as its file declares it.
#[derive(Debug, Clone, Default)]
pub struct Declared {
    pub name: String,
    pub site: Site,
    pub options: TestOptions,
    /// The file whose top level declares it, which may call on a module to do so.
    pub file: String,
    /// How many rows of data it has, if it has any.
    pub rows: Option<usize>,
    /// A mistake in its declaration, for which it can't run.
    pub fault: Option<Fault>,
    /// The calls that it is sure to make and that need a model.
    pub model_needs: Vec<ModelNeed>,
    pub(crate) sheet: Option<Arc<Sheet>>,
    /// The names that Rhai has given to its closure and to those of its hooks.
    pub(crate) closures: Vec<String>,
    /// Its place among the file's declarations, from 1.
    pub(crate) place: usize,
    /// The place of the file's last declaration that is no test, which must have been made before any test can run.
    pub(crate) last_hook: usize,
    /// What can't be had: under `None` if the whole test needs it, else under the row that does.
    unmet: BTreeMap<Option<usize>, Failure>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ModelNeed {
    /// By the name of the function or option.
    Always(String),
    /// Unless memory has the steps of this goal, as written here.
    Act(String),
}

impl Declared {
    /// Stands for the unknown tests of a file that doesn't load, so that no report looks complete without them.
    pub fn for_unloadable(fault: Fault) -> Declared {
        let file = fault.files[0].clone();
        let site = Site { file: file.clone(), line: 1, column: 1 };
        Declared { name: file.clone(), site, file, fault: Some(fault), ..Declared::default() }
    }

    /// Why the test, or this row of it, can't run, if that is known beforehand.
    pub fn unmet_need(&self, row: Option<usize>) -> Option<&Failure> {
        self.unmet.get(&None).or(self.unmet.get(&row))
    }

    fn refuse(&mut self, failure: Failure, other_file: Option<String>) {
        let files = [self.file.clone()].into_iter().chain(other_file).collect();
        self.fault.get_or_insert(Fault { files, failure: failure.at(&self.site), stops_file: false });
    }
}

fn belongs_in_cases(declaration: &Declaration) -> bool {
    use Declaration::*;
    matches!(declaration, Test { .. } | BeforeEach(_) | AfterEach(_) | Entry { .. } | Interrupt { .. })
}

impl Library {
    /// `file` is relative to the project's root.
    pub fn list_tests(&self, file: &str) -> Result<Vec<Declared>, Box<Fault>> {
        let aliases = self.aliases_for(Some(file));
        let declarations = self.declarations_of(file, &aliases, belongs_in_cases);
        let declarations = declarations.map_err(|failure| Fault::stopping(file, *failure))?;
        let last_hook = declarations.iter().rposition(|(_, it)| !matches!(it, Declaration::Test { .. }));
        let hooks = declarations.iter().filter_map(|(_, declaration)| match declaration {
            Declaration::BeforeEach(hook) | Declaration::AfterEach(hook) => Some(hook),
            _ => None,
        });
        let hooks: Vec<&Kept> = hooks.collect();
        let own = self.entries_among(&declarations, file, &aliases);
        let unmet_by_hooks = hooks.iter().find_map(|hook| self.unmet_by(file, hook, &aliases, &own));

        let (mut tests, mut lines_by_name, mut sheets) = (Vec::new(), HashMap::new(), HashMap::new());
        for (index, (site, declaration)) in declarations.iter().enumerate() {
            let Declaration::Test { name, options, body } = declaration else { continue };
            let mut test = Declared {
                name: name.clone(),
                site: site.clone(),
                file: file.to_owned(),
                closures: [&body].into_iter().chain(&hooks).map(|it| it.closure.fn_name().to_owned()).collect(),
                place: index + 1,
                last_hook: last_hook.map_or(0, |index| index + 1),
                ..Declared::default()
            };
            if let Some(line) = lines_by_name.insert(name, site.line) {
                let repeated = Failure::script(format!("the test at line {line} is named {name:?} already"))
                    .help("reports tell cases apart by name; in a loop, put its variable in the name: `buys ${item}`");
                test.name = format!("{name} (test {})", tests.len() + 1);
                test.refuse(repeated, None);
            }
            self.take_options(&mut test, options, &mut sheets);
            let unmet = unmet_by_hooks.clone().or_else(|| self.unmet_by(file, body, &aliases, &own));
            test.unmet.extend(unmet.map(|failure| (None, failure)));
            test.model_needs = [body]
                .into_iter()
                .chain(hooks.iter().copied())
                .flat_map(|it| self.model_needs(file, it, &aliases))
                .collect();
            tests.push(test);
        }
        Ok(tests)
    }

    fn take_options(&self, test: &mut Declared, given: &Dynamic, sheets: &mut HashMap<String, Arc<Sheet>>) {
        let as_map = |json| if let Value::Object(map) = json { map } else { Default::default() };
        match to_json(given).map(as_map).and_then(TestOptions::parse) {
            Ok(options) => test.options = options,
            Err(message) => return test.refuse(Failure::script(message), None),
        }
        match test.options.data.clone() {
            Some(Data::Listed(rows)) => {
                let lacked = |row| Some((Some(row), not_set(&stood_in_for(&listed_row(given, row)?)?)));
                (test.rows, test.unmet) = (Some(rows), (0..rows).filter_map(lacked).collect());
            }
            Some(Data::File(written)) => {
                if !sheets.contains_key(&written) {
                    match self.read_sheet(&written) {
                        (_, Ok(sheet)) => drop(sheets.insert(written.clone(), Arc::new(sheet))),
                        (file, Err(message)) => test.refuse(Failure::script(message), Some(file)),
                    }
                }
                test.sheet = sheets.get(&written).cloned();
                test.rows = test.sheet.as_ref().map(|sheet| sheet.rows.len());
            }
            None => {}
        }
    }

    /// The entries that a case's file declares for itself.
    fn entries_among(&self, declarations: &[(Site, Declaration)], file: &str, aliases: &Aliases) -> Catalog {
        let mut own = Catalog::default();
        for (site, declaration) in declarations {
            let Declaration::Entry { name, body } = declaration else { continue };
            let origin = Origin { file: file.to_owned(), site: site.clone() };
            let entry = Declaration::Entry { name: name.clone(), body: body.clone() };
            own.add(origin, entry, |body| self.secret_lacked_by(file, body, aliases));
        }
        own
    }

    fn model_needs(&self, file: &str, kept: &Kept, aliases: &Aliases) -> Vec<ModelNeed> {
        let mut needs = Vec::new();
        self.scripts.find_call((file, kept.closure.fn_name()), aliases, Reached::Certainly, |function, call| {
            let has_rules = |it: &Given| {
                it.value().is_some_and(|it| it.get("rules").is_some_and(|it| *it != Value::Array(Vec::new())))
            };
            needs.extend(match function {
                "assert_ai" | "query" | "generate" => Some(ModelNeed::Always(function.to_owned())),
                "assert_layout" | "inspect" if call.arguments.iter().any(has_rules) => {
                    Some(ModelNeed::Always("`rules`".to_owned()))
                }
                "act" => call.text(0).map(ModelNeed::Act),
                _ => None,
            });
            None::<()>
        });
        needs
    }

    /// A secret or an entry that a closure is sure to need, and that is known to be unusable.
    fn unmet_by(&self, file: &str, kept: &Kept, aliases: &Aliases, own: &Catalog) -> Option<Failure> {
        let unusable_entry = || {
            self.scripts.find_call((file, kept.closure.fn_name()), aliases, Reached::Certainly, |function, call| {
                let name = call.text(0).filter(|_| function == "go_to")?;
                let entry = own.entries.items.get(&name).or(self.catalog.entries.items.get(&name))?;
                entry.value.clone().err().map(|failure| *failure)
            })
        };
        self.secret_lacked_by(file, kept, aliases).map(|name| not_set(&name)).or_else(unusable_entry)
    }
}
