//! A closure that is called after its file has run.

use rhai::{Dynamic, Engine, FnPtr, GlobalRuntimeState, NativeCallContext, Position};
use truetap_evidence::Failure;
use truetap_types::Site;

use crate::engine::call_site;
use crate::mistakes::failure_of_closure;

#[derive(Clone)]
pub(crate) struct Kept {
    pub closure: FnPtr,
    /// Where it was handed over.
    pub site: Site,
    /// By itself a closure has neither its file's imports nor its constants.
    surroundings: GlobalRuntimeState,
}

impl Kept {
    pub fn new(context: &NativeCallContext, closure: FnPtr) -> Kept {
        Kept { closure, site: call_site(context), surroundings: context.global_runtime_state().clone() }
    }

    pub fn call(&self, engine: &Engine, arguments: Vec<Dynamic>) -> Result<Dynamic, Box<Failure>> {
        let context = NativeCallContext::from((engine, "", None, &self.surroundings, Position::NONE));
        let ended = self.closure.call_within_context(&context, arguments);
        ended.map_err(|error| failure_of_closure(*error, &self.site).into())
    }

    /// Calls it with a value, unless it is written to take none.
    pub fn offer(&self, engine: &Engine, value: Dynamic) -> Result<Dynamic, Box<Failure>> {
        let (name, captured) = (self.closure.fn_name(), self.closure.curry().len());
        let takes_none = self.surroundings.lib.iter().any(|module| module.get_script_fn(name, captured).is_some());
        self.call(engine, if takes_none { Vec::new() } else { vec![value] })
    }

    /// What its captured variables hold now.
    pub fn captured(&self) -> Vec<Dynamic> {
        self.closure.iter_curry().map(Dynamic::flatten_clone).collect()
    }
}
