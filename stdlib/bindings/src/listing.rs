//! Finding a file's tests by running its top level, with no device.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rhai::Dynamic;
use serde_json::Value;
use truetap_evidence::Failure;
use truetap_types::Site;

use crate::arguments::to_json;
use crate::data::{Inputs, register_data};
use crate::declare::{Declaration, data_row, register_declarations};
use crate::engine::{bare_engine, call_site, raise, register};
use crate::missing_secrets::{needed_by, not_set, stood_in_for};
use crate::mistakes::failure_of;
use crate::primitives::PRIMITIVES;
use crate::scripts::{Importer, Scripts};
use crate::test_options::TestOptions;

const LOADING_PATIENCE: Duration = Duration::from_secs(10);
const MOST_TESTS_A_FILE: usize = 10_000;

/// A test, as its file declares it.
#[derive(Debug, Clone)]
pub struct Declared {
    pub name: String,
    pub site: Site,
    pub options: TestOptions,
    /// The file whose top level declares it, which may call on a module to do so.
    pub file: String,
    /// Its place among the file's tests and hooks.
    pub(crate) place: usize,
    /// The place of the file's last hook, which must have been declared before any test can run.
    pub(crate) last_hook: usize,
    /// A secret that is not set: under `None` if the whole test needs it, else under the row that does.
    missing_secrets: BTreeMap<Option<usize>, String>,
}

impl Declared {
    /// Why the test, or this row of it, can't run, if that is known beforehand.
    pub fn unmet_need(&self, row: Option<usize>) -> Option<Failure> {
        self.missing_secrets.get(&None).or(self.missing_secrets.get(&row)).map(|name| not_set(name))
    }
}

#[derive(Default)]
struct Listing {
    tests: Vec<Declared>,
    declarations: usize,
    last_hook: usize,
    lines_by_name: HashMap<String, u32>,
    /// A secret that is not set, and that a hook needs.
    missing_secret: Option<String>,
}

/// `file` is relative to the project's root.
pub fn list_tests(scripts: &Scripts, file: &str, inputs: &Inputs) -> Result<Vec<Declared>, Box<Failure>> {
    let ast = scripts.compile(file)?;
    let mut engine = bare_engine();
    engine.set_module_resolver(Importer::new(scripts));
    register_data(&mut engine, inputs, file, || true);
    for name in PRIMITIVES.iter().map(|(name, _)| *name).chain(["step"]) {
        let misplaced = Failure::script(format!("{name} is called outside any test"))
            .help(r#"put it inside test("name", || { ... })"#);
        register(&mut engine, name, move |_, _| Err(raise(misplaced.clone())));
    }

    let listing = Arc::new(Mutex::new(Listing::default()));
    let (found, own_file, inputs) = (listing.clone(), file.to_owned(), inputs.clone());
    let (tree, scripts) = (ast.clone(), scripts.clone());
    register_declarations(&mut engine, move |context, declaration| {
        // Looking through every test is slow, and few runs have reason to.
        let may_lack_secret = scripts.secret_names().iter().any(|name| inputs.secret(name).is_none());
        let lacked_by = |closure| may_lack_secret.then(|| needed_by(closure, &tree, &inputs)).flatten();
        let mut listing = found.lock();
        listing.declarations += 1;
        let place = listing.declarations;
        let (name, given, body) = match &declaration {
            Declaration::Test { name, options, body } => (name, options, body),
            Declaration::BeforeEach(hook) | Declaration::AfterEach(hook) => {
                listing.last_hook = place;
                listing.missing_secret = listing.missing_secret.take().or_else(|| lacked_by(hook));
                return Ok(());
            }
        };
        if place > MOST_TESTS_A_FILE {
            return Err(raise(Failure::script(format!("a file is limited to {MOST_TESTS_A_FILE} tests"))));
        }
        let options = to_json(given).and_then(|options| {
            TestOptions::parse(if let Value::Object(map) = options { map } else { Default::default() })
        });
        let site = call_site(context, &own_file);
        let options = options.map_err(|message| raise(Failure::script(message).at(&site)))?;
        if let Some(line) = listing.lines_by_name.insert(name.clone(), site.line) {
            let repeated = Failure::script(format!("the test at line {line} is named {name:?} already"))
                .help("reports tell cases apart by name; in a loop, put its variable in the name: `buys ${item}`");
            return Err(raise(repeated.at(&site)));
        }
        let rows = 0..options.rows.filter(|_| may_lack_secret).unwrap_or(0);
        let of_rows = rows.filter_map(|row| Some((Some(row), stood_in_for(&data_row(given, row)?)?)));
        let missing_secrets = of_rows.chain(lacked_by(body).map(|name| (None, name))).collect();
        let (name, file) = (name.clone(), own_file.clone());
        listing.tests.push(Declared { name, site, options, file, place, last_hook: 0, missing_secrets });
        Ok(())
    });

    let began = Instant::now();
    let endless = Failure::script(format!(
        "the file's top level was still running after {} s; does it loop for ever?",
        LOADING_PATIENCE.as_secs()
    ));
    engine.on_progress(move |_| (began.elapsed() > LOADING_PATIENCE).then(|| Dynamic::from(endless.clone())));
    engine.run_ast(&ast).map_err(|error| failure_of(*error, file))?;
    let Listing { mut tests, last_hook, missing_secret, .. } = std::mem::take(&mut *listing.lock());
    for test in &mut tests {
        test.last_hook = last_hook;
        test.missing_secrets.extend(missing_secret.clone().map(|name| (None, name)));
    }
    Ok(tests)
}
