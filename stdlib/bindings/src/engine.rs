//! The Rhai engine with its limits.

use std::sync::{Arc, LazyLock};

use rhai::packages::{Package, StandardPackage};
use rhai::{Dynamic, Engine, EvalAltResult, Module, NativeCallContext, OptimizationLevel, Position};
use truetap_evidence::Failure;
use truetap_types::Site;

pub(crate) type Raised<T> = Result<T, Box<EvalAltResult>>;

pub(crate) const LONGEST_STRING: usize = 32 << 20;
pub(crate) const MOST_ITEMS: usize = 1_000_000;
pub(crate) const DEEPEST_CALL: usize = 100;
const DEEPEST_EXPRESSION: usize = 200;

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
    let refuse = || -> Raised<()> { Err("there is no exit(); `return` leaves a test early".into()) };
    engine.register_fn("exit", refuse).register_fn("exit", move |_: Dynamic| refuse());
    engine
}

pub(crate) fn text_in(value: &Dynamic) -> Option<String> {
    value.clone().into_string().ok()
}

pub(crate) fn site_of(file: &str, position: Position) -> Site {
    Site {
        file: file.to_owned(),
        line: position.line().unwrap_or(0) as u32,
        column: position.position().unwrap_or(0) as u32,
    }
}

pub(crate) fn call_site(context: &NativeCallContext) -> Site {
    site_of(context.call_source().unwrap_or_default(), context.call_position())
}

/// An error that no `catch` takes.
pub(crate) fn raise(failure: Failure) -> Box<EvalAltResult> {
    EvalAltResult::ErrorTerminated(Dynamic::from(failure), Position::NONE).into()
}
