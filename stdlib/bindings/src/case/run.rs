//! One attempt at one case: the file's top level anew, then its hooks and the test.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;
use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};
use tokio::runtime::Handle;
use truetap_evidence::{CaseLog, Failure};
use truetap_steps::{MockCalls, Tester};
use truetap_types::Site;

use super::host::{Host, Limits};
use crate::arguments::{Parsed, to_json};
use crate::data::{Inputs, register_data};
use crate::declare::{Declaration, data_row, register_declarations};
use crate::engine::{Raised, bare_engine, call_site, raise, register};
use crate::listing::Declared;
use crate::missing_secrets::{not_set, stood_in_for};
use crate::mistakes::{failure_of, failure_of_closure};
use crate::primitives::{PRIMITIVES, parse_step};
use crate::scripts::{Importer, Scripts};

/// The clock is read once in this many of a script's operations.
const OPERATIONS_A_CHECK: u64 = 64;

pub struct Attempt<'a> {
    pub scripts: &'a Scripts,
    pub test: &'a Declared,
    /// The row of the test's data, from 0.
    pub row: Option<usize>,
    pub inputs: &'a Inputs,
    pub limits: Limits,
    pub runtime: Handle,
}

#[derive(Default)]
struct Gathered {
    declarations: usize,
    before: Vec<(FnPtr, Site)>,
    after: Vec<(FnPtr, Site)>,
    /// The test, its row, and what its captured variables held when it was declared.
    test: Option<(FnPtr, Option<Dynamic>, Vec<Dynamic>)>,
    has_begun: bool,
}

/// Blocks until the case has ended. Whether the script returned an error plays no part in the verdict.
pub fn run_case(attempt: Attempt, tester: Tester, calls: MockCalls) -> CaseLog {
    let Attempt { scripts, test, row, inputs, limits, runtime } = attempt;
    let host = Arc::new(Host::new(tester, calls, runtime, limits, inputs.secrets.clone()));
    let mut engine = bare_engine();
    engine.set_module_resolver(Importer::new(scripts));
    register_steps(&mut engine, &host, &test.file);

    let gathered = Arc::new(Mutex::new(Gathered::default()));
    let progress = gathered.clone();
    register_data(&mut engine, inputs, &test.file, move || !progress.lock().has_begun);
    let (declaring_host, so_far, declared) = (host.clone(), gathered.clone(), Arc::new(test.clone()));
    register_declarations(&mut engine, move |context, declaration| {
        declare(&declaring_host, &so_far, &declared, row, context, declaration)
    });

    let ended = scripts
        .compile(&test.file)
        .map_err(|failure| *failure)
        .and_then(|ast| engine.run_ast(&ast).map_err(|error| failure_of(*error, &test.file)));
    if !gathered.lock().has_begun {
        host.record(
            ended
                .err()
                .unwrap_or_else(|| Failure::script("the file declared other tests this time than when it was listed")),
        );
    }
    host.finish()
}

/// A closure keeps the file's imports only while the top level is running, so the test runs from inside it.
fn declare(
    host: &Host,
    gathered: &Mutex<Gathered>,
    test: &Declared,
    row: Option<usize>,
    context: &NativeCallContext,
    declaration: Declaration,
) -> Raised<()> {
    let mut state = gathered.lock();
    if state.has_begun {
        return Err(host.fail(
            Failure::script("tests and hooks belong at a file's top level, not inside a test")
                .at(&call_site(context, &test.file)),
        ));
    }
    state.declarations += 1;
    match declaration {
        Declaration::BeforeEach(hook) => state.before.push((hook, call_site(context, &test.file))),
        Declaration::AfterEach(hook) => state.after.push((hook, call_site(context, &test.file))),
        Declaration::Test { options, body, .. } if state.declarations == test.place => {
            let captured = body.iter_curry().map(Dynamic::flatten_clone).collect();
            state.test = Some((body, row.and_then(|row| data_row(&options, row)), captured));
        }
        Declaration::Test { .. } => {}
    }
    let is_due = state.declarations == test.place.max(test.last_hook);
    let Some((mut body, row, captured)) = state.test.take_if(|_| is_due) else { return Ok(()) };
    let (before, after) = (std::mem::take(&mut state.before), std::mem::take(&mut state.after));
    state.has_begun = true;
    drop(state);

    // A loop that declares tests has moved its variable on by the time of a later hook.
    for (variable, value) in body.iter_curry_mut().zip(captured).filter(|(variable, _)| variable.is_shared()) {
        variable.write_lock::<Dynamic>().into_iter().for_each(|mut cell| *cell = value.clone());
    }
    let call = |closure: &FnPtr, site: &Site, group: Option<&str>, arguments: Vec<Dynamic>| {
        *host.groups.lock() = group.map(str::to_owned).into_iter().collect();
        let ended = closure.call_within_context::<Dynamic>(context, arguments);
        ended.map(drop).map_err(|error| host.fail(failure_of_closure(*error, site)))
    };
    let _ = before
        .iter()
        .try_for_each(|(hook, site)| call(hook, site, Some("before_each"), Vec::new()))
        .and_then(|()| call(&body, &test.site, None, row.into_iter().collect()));
    for (hook, site) in after.iter().filter(|_| !host.is_cancelled()) {
        host.begin_clean_up();
        let _ = call(hook, site, Some("after_each"), Vec::new());
    }
    // The rest of the file is for other cases.
    host.halted.store(true, Ordering::Relaxed);
    Err(raise(Failure::script("the case has ended")))
}

fn register_steps(engine: &mut Engine, host: &Arc<Host>, file: &str) {
    let file: Arc<str> = file.into();
    for (name, usage) in PRIMITIVES {
        let (host, file) = (host.clone(), file.clone());
        register(engine, name, move |context, arguments| {
            let site = call_site(context, &file);
            if let Some(secret) = arguments.iter().find_map(stood_in_for) {
                return Err(host.fail(not_set(&secret).at(&site)));
            }
            let given: Parsed<Vec<_>> = arguments.iter().map(to_json).collect();
            let step = given.and_then(|given| parse_step(name, usage, &given, site.clone()));
            let step = step.map_err(|message| host.fail(Failure::script(message).at(&site)))?;
            host.run(context, &step, arguments.into_iter().find_map(Dynamic::try_cast))
        });
    }
    let grouping = host.clone();
    engine.register_fn("step", move |context: NativeCallContext, name: &str, body: FnPtr| -> Raised<Dynamic> {
        grouping.groups.lock().push(name.to_owned());
        let ended = body.call_within_context(&context, ());
        grouping.groups.lock().pop();
        ended
    });

    let (printing, debugging) = (host.clone(), host.clone());
    engine.on_print(move |text| printing.print(text)).on_debug(move |text, _, _| debugging.print(text));

    let host = host.clone();
    engine.on_progress(move |operations| {
        if host.halted.load(Ordering::Relaxed) {
            return Some(Dynamic::UNIT);
        }
        let objection = (operations % OPERATIONS_A_CHECK == 0).then(|| host.objection()).flatten()?;
        // Recorded here, since `map` and its kin can swallow the error.
        host.record(objection.clone());
        Some(Dynamic::from(objection))
    });
}
