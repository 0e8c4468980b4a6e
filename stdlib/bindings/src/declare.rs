//! The calls that a file's top level makes: `test` and the hooks.

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};
use truetap_evidence::Failure;

use crate::engine::{Raised, raise, register};

pub(crate) enum Declaration {
    Test { name: String, options: Dynamic, body: FnPtr },
    BeforeEach(FnPtr),
    AfterEach(FnPtr),
}

pub(crate) fn data_row(options: &Dynamic, row: usize) -> Option<Dynamic> {
    options.read_lock::<rhai::Map>()?.get("data")?.flatten_clone().read_lock::<Array>()?.get(row).cloned()
}

fn parse(function: &str, arguments: &[Dynamic]) -> Option<Declaration> {
    let (body, rest) = arguments.split_last()?;
    let body: FnPtr = body.clone().try_cast()?;
    let name = |name: &Dynamic| name.clone().into_string().ok().filter(|name| !name.trim().is_empty());
    match (function, rest) {
        ("test", [given]) => Some(Declaration::Test { name: name(given)?, options: rhai::Map::new().into(), body }),
        ("test", [given, options]) if options.is_map() => {
            Some(Declaration::Test { name: name(given)?, options: options.clone(), body })
        }
        ("before_each", []) => Some(Declaration::BeforeEach(body)),
        ("after_each", []) => Some(Declaration::AfterEach(body)),
        _ => None,
    }
}

pub(crate) fn register_declarations(
    engine: &mut Engine,
    declare: impl Fn(&NativeCallContext, Declaration) -> Raised<()> + Clone + Send + Sync + 'static,
) {
    let usages = [
        ("test", r#"test("name", || { ... }) or test("name", #{ options }, || { ... })"#),
        ("before_each", "before_each(|| { ... })"),
        ("after_each", "after_each(|| { ... })"),
    ];
    for (function, usage) in usages {
        let declare = declare.clone();
        register(engine, function, move |context, arguments| {
            let declaration =
                parse(function, &arguments).ok_or_else(|| raise(Failure::script(format!("write {usage}"))))?;
            declare(context, declaration).map(Dynamic::from)
        });
    }
}
