//! An engine whose functions act on one device.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;
use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};
use tokio::runtime::Handle;
use truetap_evidence::Failure;
use truetap_steps::{Logins, MockCalls, Tester};

use super::adapting::Adaptation;
use super::host::{Host, Limits};
use super::login::Held;
use crate::adaptation::Persona;
use crate::arguments::{Parsed, to_json};
use crate::data::Values;
use crate::declare::{Declaration, add_declarations};
use crate::engine::{Raised, call_site, raise, text_in};
use crate::functions::{Aliases, FUNCTIONS, Function, Natives, misused};
use crate::kept::Kept;
use crate::loading::{Library, not_set, stood_in_for};
use crate::mistakes::failure_of;
use crate::primitives::parse_step;
use crate::scripts::Importer;

/// The clock is read once in this many of a script's operations.
const OPERATIONS_A_CHECK: u64 = 64;

/// All that scripts need in order to run on a device.
pub struct Casting<'a> {
    pub library: Arc<Library>,
    pub persona: Persona,
    pub device: (Tester, MockCalls),
    /// Where logins are left for later cases, if they are.
    pub logins: Option<&'a Logins>,
    pub limits: Limits,
    pub runtime: Handle,
}

/// Whose top level is running, which decides what becomes of its declarations.
pub(super) enum Phase {
    Adapting,
    /// A case's file, of which only so many declarations are wanted.
    Declaring {
        wanted: usize,
        gathered: Vec<(Declaration, Vec<Dynamic>)>,
    },
    Running,
}

pub(super) struct Stage {
    pub host: Arc<Host>,
    pub engine: Engine,
    pub values: Arc<Values>,
    pub phase: Arc<Mutex<Phase>>,
    pub importer: Importer,
}

impl Stage {
    pub fn set(casting: Casting, aliases: &Aliases) -> Stage {
        let Casting { library, persona, device, limits, runtime, .. } = casting;
        let host = Host::new(device, runtime, limits, Adaptation::new(library.clone(), persona));
        Stage::around(Arc::new(host), Importer::new(&library.scripts), aliases)
    }

    /// Another engine for the same device.
    pub fn around(host: Arc<Host>, importer: Importer, aliases: &Aliases) -> Stage {
        let (values, phase) = (
            Values::sharing(&host.adaptation.lock().library.inputs, host.uniques.clone()),
            Arc::new(Mutex::new(Phase::Running)),
        );
        let mut natives = Natives::default();
        values.add_to(&mut natives);
        add_steps(&mut natives, &host);
        let (declaring_host, declaring_phase) = (host.clone(), phase.clone());
        add_declarations(&mut natives, move |context, declaration| {
            declare(&declaring_host, &declaring_phase, context, declaration)
        });
        let mut engine = natives.into_engine(aliases);
        engine.set_module_resolver(importer.clone());
        watch_over(&mut engine, &host);
        Stage { host, engine, values, phase, importer }
    }

    pub fn enter(&self, phase: Phase) -> Phase {
        self.values.has_begun.store(matches!(phase, Phase::Running), Ordering::Relaxed);
        std::mem::replace(&mut self.phase.lock(), phase)
    }

    pub fn run_top_level(&self, file: &str) -> Result<(), Box<Failure>> {
        let library = self.host.adaptation.lock().library.clone();
        self.engine.run_ast(&library.scripts.compile(file)?.ast).map_err(|error| failure_of(*error, file).into())
    }

    /// Runs the top levels of `adapt/` anew, so that no variable of theirs is shared with another case.
    pub fn load_adaptation(&self) -> Result<(), Box<Failure>> {
        let library = self.host.adaptation.lock().library.clone();
        self.enter(Phase::Adapting);
        let loaded = library.catalog.files.iter().try_for_each(|file| self.run_top_level(file));
        self.enter(Phase::Running);
        loaded
    }

    /// Enters the region and signs in. What happens in that is no part of the case's own evidence.
    pub fn arrive(&self, logins: Option<&Logins>) -> Raised<Option<Held>> {
        let arrived = self.host.enter_region(&self.engine).and_then(|()| self.sign_in(logins));
        let held = arrived.inspect_err(|_| self.host.with_tester(Tester::disown_requests).unwrap_or_default())?;
        let has_account = self.host.adaptation.lock().persona.account.is_some();
        let begun = self.host.drive(&self.engine, async |tester| {
            tester.begin_own_steps().await?;
            if has_account { tester.hide_cookies().await } else { Ok(()) }
        });
        begun.map(|()| held).map_err(|failure| self.host.fail(*failure))
    }
}

fn declare(
    host: &Host,
    phase: &Mutex<Phase>,
    context: &NativeCallContext,
    declaration: Declaration,
) -> Raised<Dynamic> {
    let (mut phase, mut adaptation) = (phase.lock(), host.adaptation.lock());
    match (&mut *phase, declaration) {
        (_, Declaration::Current("account")) => return Ok(adaptation.account.clone()),
        (_, Declaration::Current(_)) => return Ok(adaptation.region.clone()),
        (Phase::Adapting, declaration) => adaptation.take(declaration),
        (Phase::Declaring { wanted, gathered }, declaration) => {
            // A loop that declares tests will have moved its variable on by the time that one of them runs.
            let captured = if let Declaration::Test { body, .. } = &declaration { body.captured() } else { Vec::new() };
            gathered.push((declaration, captured));
            if gathered.len() == *wanted {
                return Err(raise(Failure::script("the rest of the file is for other cases")));
            }
        }
        (Phase::Running, declaration) => {
            if let Some(misplaced) = adaptation.own.take(declaration) {
                drop(adaptation);
                return Err(host.fail(misplaced.misplaced().at(&call_site(context))));
            }
        }
    }
    Ok(Dynamic::UNIT)
}

fn run_step(host: &Host, function: &Function, context: &NativeCallContext, arguments: &[Dynamic]) -> Raised<Dynamic> {
    let site = call_site(context);
    if let Some(secret) = arguments.iter().find_map(stood_in_for) {
        return Err(host.fail(not_set(&secret).at(&site)));
    }
    let given: Parsed<Vec<_>> = arguments.iter().map(to_json).collect();
    let step = given.and_then(|given| parse_step(function, &given, site.clone()));
    let step = step.map_err(|message| host.fail(Failure::script(message).at(&site)))?;
    let closure = arguments.iter().find(|argument| argument.is::<FnPtr>());
    host.run(context.engine(), &step, closure.map(|closure| Kept::new(context, closure.clone().cast())))
}

fn add_steps(natives: &mut Natives, host: &Arc<Host>) {
    for function in FUNCTIONS.iter().filter(|function| function.is_step()) {
        let host = host.clone();
        natives.add(function.name, move |context, arguments| run_step(&host, function, context, arguments));
    }
    let grouping = host.clone();
    natives.add("step", move |context, arguments| {
        let [name, body] = arguments else { return Err(raise(misused("step"))) };
        let (name, body) = text_in(name).zip(body.clone().try_cast::<FnPtr>()).ok_or_else(|| raise(misused("step")))?;
        grouping.groups.lock().push(name);
        let ended = body.call_within_context(context, ());
        grouping.groups.lock().pop();
        ended
    });
    let acting = host.clone();
    natives.add("act", move |context, arguments| {
        let (site, goal) = (call_site(context), arguments.first().and_then(text_in).filter(|it| !it.trim().is_empty()));
        match (arguments.iter().find_map(stood_in_for), goal.filter(|_| arguments.len() == 1)) {
            (Some(secret), _) => Err(acting.fail(not_set(&secret).at(&site))),
            (None, Some(goal)) => acting.act(context.engine(), &goal, &site),
            (None, None) => Err(acting.fail(misused("act").at(&site))),
        }
    });
    let host = host.clone();
    natives.add("go_to", move |context, arguments| {
        let (site, params) = (call_site(context), arguments.get(1).and_then(|params| params.clone().try_cast()));
        match arguments.first().and_then(text_in).filter(|_| arguments.len() == 1 + usize::from(params.is_some())) {
            Some(name) => host.go_to(context.engine(), &name, params, &site),
            None => Err(host.fail(misused("go_to").at(&site))),
        }
    });
}

fn watch_over(engine: &mut Engine, host: &Arc<Host>) {
    let (printing, debugging, host) = (host.clone(), host.clone(), host.clone());
    engine.on_print(move |text| printing.print(text)).on_debug(move |text, _, _| debugging.print(text));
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
