//! Finding a file's tests by running its top level, with no device.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rhai::Dynamic;
use serde_json::Value;
use truetap_evidence::Failure;
use truetap_types::Site;

use crate::arguments::to_json;
use crate::data::{Inputs, register_data};
use crate::declare::{Declaration, register_declarations};
use crate::engine::{bare_engine, call_site, failure_of, raise, register};
use crate::primitives::PRIMITIVES;
use crate::scripts::{Importer, Scripts};
use crate::test_options::TestOptions;

const LOADING_PATIENCE: Duration = Duration::from_secs(5);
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
}

#[derive(Default)]
struct Listing {
    tests: Vec<Declared>,
    declarations: usize,
    last_hook: usize,
}

/// `file` is relative to the project's root.
pub fn list_tests(scripts: &Scripts, file: &str, inputs: &Inputs) -> Result<Vec<Declared>, Box<Failure>> {
    let ast = scripts.compile(file)?;
    let mut engine = bare_engine();
    engine.set_module_resolver(Importer::new(scripts));
    register_data(&mut engine, inputs, true);
    for name in PRIMITIVES.iter().map(|(name, _)| *name).chain(["step"]) {
        let misplaced = Failure::script(format!("{name} is called outside any test"))
            .help(r#"put it inside test("name", || { ... })"#);
        register(&mut engine, name, move |_, _| Err(raise(misplaced.clone())));
    }

    let listing = Arc::new(Mutex::new(Listing::default()));
    let (found, own_file) = (listing.clone(), file.to_owned());
    register_declarations(&mut engine, move |context, declaration| {
        let mut listing = found.lock();
        listing.declarations += 1;
        let place = listing.declarations;
        let Declaration::Test { name, options, .. } = declaration else {
            listing.last_hook = place;
            return Ok(());
        };
        if place > MOST_TESTS_A_FILE {
            return Err(raise(Failure::script(format!("a file is limited to {MOST_TESTS_A_FILE} tests"))));
        }
        let options = to_json(&options).and_then(|options| {
            TestOptions::parse(if let Value::Object(map) = options { map } else { Default::default() })
        });
        let options = options.map_err(|message| raise(Failure::script(message)))?;
        listing.tests.push(Declared {
            name,
            site: call_site(context, &own_file),
            options,
            file: own_file.clone(),
            place,
            last_hook: 0,
        });
        Ok(())
    });

    let began = Instant::now();
    let endless =
        Failure::script(format!("the file's top level was still running after {} s", LOADING_PATIENCE.as_secs()));
    engine.on_progress(move |_| (began.elapsed() > LOADING_PATIENCE).then(|| Dynamic::from(endless.clone())));
    engine.run_ast(&ast).map_err(|error| failure_of(*error, file))?;
    let Listing { tests, last_hook, .. } = std::mem::take(&mut *listing.lock());
    Ok(tests.into_iter().map(|test| Declared { last_hook, ..test }).collect())
}
