//! A project's scripts, each read and compiled once.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use parking_lot::Mutex;
use rhai::{AST, Engine, EvalAltResult, GlobalRuntimeState, Module, ModuleResolver, Position, Scope};
use truetap_evidence::{Excerpt, Failure};
use truetap_types::{Root, Site, shortened};

use crate::engine::bare_engine;
use crate::mistakes::unparsed;

const LARGEST_SCRIPT: u64 = 4 << 20;
const LINES_AROUND: usize = 2;
const LONGEST_LINE_SHOWN: usize = 400;

#[derive(Clone)]
pub struct Scripts {
    root: Root,
    texts: Arc<Mutex<HashMap<String, Arc<str>>>>,
    compiled: Arc<Mutex<HashMap<String, Arc<AST>>>>,
    secret_names: Arc<Mutex<BTreeSet<String>>>,
}

impl Scripts {
    pub fn new(root: Root) -> Scripts {
        Scripts { root, texts: Arc::default(), compiled: Arc::default(), secret_names: Arc::default() }
    }

    /// `file` is relative to the project's root.
    pub(crate) fn compile(&self, file: &str) -> Result<Arc<AST>, Box<Failure>> {
        if let Some(ast) = self.compiled.lock().get(file) {
            return Ok(ast.clone());
        }
        let text = self.root.read_text(file, LARGEST_SCRIPT).map_err(Failure::script)?;
        self.texts.lock().insert(file.to_owned(), text.as_str().into());
        let name_in =
            |rest: &str| Some(rest.trim_start().strip_prefix(['"', '`'])?.split_once(['"', '`'])?.0.to_owned());
        self.secret_names.lock().extend(text.split("secret(").skip(1).filter_map(name_in));
        let mut ast = bare_engine().compile(&text).map_err(|error| unparsed(&error, &text, file))?;
        ast.set_source(file);
        Ok(self.compiled.lock().entry(file.to_owned()).or_insert(Arc::new(ast)).clone())
    }

    /// The lines around a place, as they were when the script was loaded.
    pub fn excerpt(&self, site: &Site) -> Option<Excerpt> {
        let text = self.texts.lock().get(&site.file)?.clone();
        let line = (site.line as usize).min(text.lines().count()).checked_sub(1)?;
        let first = line.saturating_sub(LINES_AROUND);
        let shown = |line| shortened(line, LONGEST_LINE_SHOWN);
        let lines = text.lines().take(line + LINES_AROUND + 1).skip(first).map(shown).collect();
        Some(Excerpt { site: Site { line: line as u32 + 1, ..site.clone() }, first_line: first as u32 + 1, lines })
    }

    /// The names that loaded scripts give to `secret`, so that each can be masked from the first case on.
    pub fn secret_names(&self) -> Vec<String> {
        self.secret_names.lock().iter().cloned().collect()
    }
}

/// Finds `import`s from the project's root, and nowhere else.
pub(crate) struct Importer {
    scripts: Scripts,
    /// `None` while a module's own top level runs.
    modules: Mutex<HashMap<String, Option<Arc<Module>>>>,
}

impl Importer {
    pub fn new(scripts: &Scripts) -> Importer {
        Importer { scripts: scripts.clone(), modules: Mutex::default() }
    }
}

impl ModuleResolver for Importer {
    fn resolve(
        &self,
        engine: &Engine,
        _: Option<&str>,
        path: &str,
        at: Position,
    ) -> Result<Arc<Module>, Box<EvalAltResult>> {
        self.resolve_raw(engine, &mut engine.new_global_runtime_state(), &mut Scope::new(), path, at)
    }

    fn resolve_raw(
        &self,
        engine: &Engine,
        global: &mut GlobalRuntimeState,
        _: &mut Scope,
        path: &str,
        at: Position,
    ) -> Result<Arc<Module>, Box<EvalAltResult>> {
        let file = format!("{}.rhai", path.trim_start_matches("./").trim_end_matches(".rhai"));
        let raise = |failure: Failure| Box::new(EvalAltResult::ErrorTerminated(rhai::Dynamic::from(failure), at));
        match self.modules.lock().get(&file) {
            Some(Some(module)) => return Ok(module.clone()),
            Some(None) => return Err(raise(Failure::script(format!("{file} imports itself, in a circle")))),
            None => {}
        }
        let ast = self.scripts.compile(&file).map_err(|failure| raise(*failure))?;
        self.modules.lock().insert(file.clone(), None);
        let module = Module::eval_ast_as_new_raw(engine, &mut Scope::new(), global, &ast);
        let module = Arc::new(module.map_err(|error| EvalAltResult::ErrorInModule(file.clone(), error, at))?);
        self.modules.lock().insert(file, Some(module.clone()));
        Ok(module)
    }
}
