//! `import`, which finds modules from the project's root and nowhere else.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rhai::{Dynamic, Engine, EvalAltResult, GlobalRuntimeState, Module, ModuleResolver, Position, Scope};
use truetap_evidence::Failure;

use super::Scripts;
use crate::engine::Raised;

pub(crate) fn module_file(path: &str) -> String {
    format!("{}.rhai", path.trim_start_matches("./").trim_end_matches(".rhai"))
}

/// Runs each module's top level once. Clones share the results.
#[derive(Clone)]
pub(crate) struct Importer {
    scripts: Scripts,
    modules: Arc<Mutex<HashMap<String, Arc<Module>>>>,
    /// The modules whose top levels are running, outermost first.
    under_way: Arc<Mutex<Vec<String>>>,
}

impl Importer {
    pub fn new(scripts: &Scripts) -> Importer {
        Importer { scripts: scripts.clone(), modules: Arc::default(), under_way: Arc::default() }
    }

    fn circle_closed_by(&self, file: &str) -> Option<Failure> {
        let under_way = self.under_way.lock();
        let circle = &under_way[under_way.iter().position(|open| open == file)?..];
        let message = format!("modules import each other in a circle: {} → {file}", circle.join(" → "));
        Some(Failure::script(message).help("move what they share into a module of its own"))
    }
}

impl ModuleResolver for Importer {
    fn resolve(&self, engine: &Engine, _: Option<&str>, path: &str, at: Position) -> Raised<Arc<Module>> {
        self.resolve_raw(engine, &mut engine.new_global_runtime_state(), &mut Scope::new(), path, at)
    }

    fn resolve_raw(
        &self,
        engine: &Engine,
        global: &mut GlobalRuntimeState,
        _: &mut Scope,
        path: &str,
        at: Position,
    ) -> Raised<Arc<Module>> {
        let file = module_file(path);
        let raise = |failure: Failure| Box::new(EvalAltResult::ErrorTerminated(Dynamic::from(failure), at));
        if let Some(module) = self.modules.lock().get(&file) {
            return Ok(module.clone());
        }
        if let Some(circle) = self.circle_closed_by(&file) {
            return Err(raise(circle));
        }
        let script = self.scripts.compile(&file).map_err(|failure| raise(*failure))?;
        self.under_way.lock().push(file.clone());
        let module = Module::eval_ast_as_new_raw(engine, &mut Scope::new(), global, &script.ast);
        self.under_way.lock().pop();
        let module = Arc::new(module.map_err(|error| EvalAltResult::ErrorInModule(file.clone(), error, at))?);
        self.modules.lock().insert(file, module.clone());
        Ok(module)
    }
}
