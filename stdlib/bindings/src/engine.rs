//! The Rhai engine with its limits, and its errors as failures.

use std::any::TypeId;
use std::sync::{Arc, LazyLock};

use rhai::packages::{Package, StandardPackage};
use rhai::{Dynamic, Engine, EvalAltResult, Module, NativeCallContext, OptimizationLevel, Position};
use truetap_evidence::Failure;
use truetap_types::{Site, nearest};

use crate::primitives::PRIMITIVES;

pub(crate) type Raised<T> = Result<T, Box<EvalAltResult>>;

const MOST_ARGUMENTS: usize = 5;
const LONGEST_STRING: usize = 32 << 20;
const MOST_ITEMS: usize = 1_000_000;
const DEEPEST_CALL: usize = 100;
const DEEPEST_EXPRESSION: usize = 200;
const OTHER_FUNCTIONS: [&str; 8] = ["test", "before_each", "after_each", "step", "param", "secret", "unique", "json"];

static STANDARD: LazyLock<Arc<Module>> = LazyLock::new(|| StandardPackage::new().as_shared_module());

/// Rhai's own limits differ between debug and release builds, so each is set.
pub(crate) fn bare_engine() -> Engine {
    let mut engine = Engine::new_raw();
    engine.register_global_module(STANDARD.clone());
    engine.set_optimization_level(OptimizationLevel::None).disable_symbol("eval");
    engine.set_max_string_size(LONGEST_STRING).set_max_array_size(MOST_ITEMS).set_max_map_size(MOST_ITEMS);
    engine.set_max_call_levels(DEEPEST_CALL).set_max_expr_depths(DEEPEST_EXPRESSION, DEEPEST_EXPRESSION);
    // Nothing could interrupt Rhai's own.
    let refuse = || -> Raised<()> { Err("there is no sleep(); steps wait by themselves, and wait(ms) pauses".into()) };
    engine.register_fn("sleep", move |_: i64| refuse()).register_fn("sleep", move |_: f64| refuse());
    engine
}

/// Registers a function for any arguments, so that it can say itself what is wrong with them.
pub(crate) fn register(
    engine: &mut Engine,
    name: &str,
    function: impl Fn(&NativeCallContext, Vec<Dynamic>) -> Raised<Dynamic> + Clone + Send + Sync + 'static,
) {
    for count in 0..=MOST_ARGUMENTS {
        let function = function.clone();
        engine.register_raw_fn(name, vec![TypeId::of::<Dynamic>(); count], move |context, arguments| {
            function(&context, arguments.iter().map(|argument| argument.flatten_clone()).collect())
        });
    }
}

pub(crate) fn site_of(file: &str, position: Position) -> Site {
    Site {
        file: file.to_owned(),
        line: position.line().unwrap_or(0) as u32,
        column: position.position().unwrap_or(0) as u32,
    }
}

pub(crate) fn call_site(context: &NativeCallContext, file: &str) -> Site {
    site_of(context.call_source().unwrap_or(file), context.call_position())
}

/// An error that no `catch` takes.
pub(crate) fn raise(failure: Failure) -> Box<EvalAltResult> {
    EvalAltResult::ErrorTerminated(Dynamic::from(failure), Position::NONE).into()
}

/// The innermost cause of a script's error, placed in the file that it happened in.
pub(crate) fn failure_of(error: EvalAltResult, file: &str) -> Failure {
    let site = site_of(file, error.position());
    let failure = match error {
        EvalAltResult::ErrorInFunctionCall(_, source, inner, _) => {
            failure_of(*inner, if source.is_empty() { file } else { &source })
        }
        EvalAltResult::ErrorInModule(module, inner, _) => failure_of(*inner, &module),
        EvalAltResult::ErrorTerminated(reason, _) => {
            reason.try_cast().unwrap_or_else(|| Failure::script("the script was stopped"))
        }
        EvalAltResult::ErrorRuntime(thrown, _) => Failure::script(thrown),
        EvalAltResult::ErrorStackOverflow(_) => Failure::script(format!(
            "calls are nested past the limit of {DEEPEST_CALL}; does a function call itself for ever?"
        )),
        EvalAltResult::ErrorDataTooLarge(what, _) => Failure::script(format!(
            "{what} is past its limit: {} MB of text, or {MOST_ITEMS} items",
            LONGEST_STRING >> 20
        )),
        EvalAltResult::ErrorFunctionNotFound(call, _) if call.starts_with("anon$") => {
            Failure::script("the closure takes the wrong number of parameters")
                .help("a test with `data` and a mock take one: |row| { ... }; all others none: || { ... }")
        }
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            let known = PRIMITIVES.iter().map(|(name, _)| *name).chain(OTHER_FUNCTIONS);
            let name = call.split(' ').next().unwrap_or_default();
            let hint = if name == "click" { Some("tap") } else { nearest(name, known) };
            Failure {
                help: hint.map(|name| format!("did you mean `{name}`?")),
                ..Failure::script(format!("there is no function {call}"))
            }
        }
        mut other => Failure::script(other.clear_position()),
    };
    if site.line == 0 { failure } else { failure.at(&site) }
}
