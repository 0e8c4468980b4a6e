//! The calls that a file's top level makes: tests, hooks and adaptation.

use rhai::{Dynamic, FnPtr, Map, NativeCallContext};
use truetap_evidence::Failure;
use truetap_types::Target;

use crate::arguments::{Argument, to_json};
use crate::engine::{Raised, call_site, raise, text_in};
use crate::functions::{FUNCTIONS, Kind, Natives, misused};
use crate::kept::Kept;

pub(crate) enum Declaration {
    Test {
        name: String,
        options: Dynamic,
        body: Kept,
    },
    BeforeEach(Kept),
    AfterEach(Kept),
    Account {
        name: String,
        details: Map,
    },
    Region {
        name: String,
        details: Map,
    },
    OnLogin(Kept),
    OnRegion(Kept),
    Entry {
        name: String,
        body: Kept,
    },
    Interrupt {
        trigger: Target,
        body: Kept,
    },
    /// `account()` or `region()`, which declare nothing.
    Current(&'static str),
}

fn parse(function: &'static str, context: &NativeCallContext, arguments: &[Dynamic]) -> Option<Declaration> {
    let kept = |body: &Dynamic| body.clone().try_cast::<FnPtr>().map(|closure| Kept::new(context, closure));
    let named = |name: &Dynamic| text_in(name).filter(|name| !name.trim().is_empty());
    Some(match (function, arguments) {
        ("test", [name, body]) => {
            Declaration::Test { name: named(name)?, options: Map::new().into(), body: kept(body)? }
        }
        ("test", [name, options, body]) if options.is_map() => {
            Declaration::Test { name: named(name)?, options: options.clone(), body: kept(body)? }
        }
        ("before_each", [body]) => Declaration::BeforeEach(kept(body)?),
        ("after_each", [body]) => Declaration::AfterEach(kept(body)?),
        ("account" | "region", []) => Declaration::Current(function),
        ("account", [name, details]) => {
            Declaration::Account { name: named(name)?, details: details.clone().try_cast()? }
        }
        ("region", [name, details]) => Declaration::Region { name: named(name)?, details: details.clone().try_cast()? },
        ("on_login", [body]) => Declaration::OnLogin(kept(body)?),
        ("on_region", [body]) => Declaration::OnRegion(kept(body)?),
        ("entry", [name, body]) => Declaration::Entry { name: named(name)?, body: kept(body)? },
        ("interrupt", [trigger, body]) => {
            Declaration::Interrupt { trigger: Target::read(&to_json(trigger).ok()?).ok()??, body: kept(body)? }
        }
        _ => return None,
    })
}

pub(crate) fn add_declarations(
    natives: &mut Natives,
    declare: impl Fn(&NativeCallContext, Declaration) -> Raised<Dynamic> + Clone + Send + Sync + 'static,
) {
    for function in FUNCTIONS.iter().filter(|function| function.kind == Kind::Declaration) {
        let declare = declare.clone();
        natives.add(function.name, move |context, arguments| {
            let mistake = || raise(misused(function.name).at(&call_site(context)));
            declare(context, parse(function.name, context, arguments).ok_or_else(mistake)?)
        });
    }
}

impl Declaration {
    /// The failure of making it where it doesn't belong.
    pub fn misplaced(&self) -> Failure {
        Failure::script(match self {
            Declaration::Test { .. } | Declaration::BeforeEach(_) | Declaration::AfterEach(_) => {
                "tests and their hooks belong at the top level of a file in cases/".to_owned()
            }
            Declaration::Current(function) => format!("{function}() is known only while a case runs"),
            _ => "accounts, regions, on_login and on_region belong at the top level of a file in adapt/".to_owned(),
        })
    }
}
