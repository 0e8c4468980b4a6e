//! One run of a file's top level, which gathers its declarations.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rhai::Dynamic;
use truetap_evidence::Failure;
use truetap_types::Site;

use super::Library;
use crate::data::Values;
use crate::declare::{Declaration, add_declarations};
use crate::engine::{call_site, raise};
use crate::functions::{Aliases, FUNCTIONS, Kind, Natives};
use crate::mistakes::failure_of;
use crate::scripts::Importer;

const LOADING_PATIENCE: Duration = Duration::from_secs(10);
const MOST_DECLARATIONS: usize = 10_000;

impl Library {
    /// What a file declares, in order. Only what `belongs` may be declared in it.
    pub(super) fn declarations_of(
        &self,
        file: &str,
        aliases: &Aliases,
        belongs: fn(&Declaration) -> bool,
    ) -> Result<Vec<(Site, Declaration)>, Box<Failure>> {
        let script = self.scripts.compile(file)?;
        let mut natives = Natives::default();
        Values::new(&self.inputs).add_to(&mut natives);
        for function in FUNCTIONS.iter().filter(|function| function.is_step() || function.kind == Kind::Group) {
            let misplaced = Failure::script(format!("{} is called outside any test, entry or hook", function.name))
                .help(r#"put it inside test("name", || { ... })"#);
            natives.add(function.name, move |context, _| Err(raise(misplaced.clone().at(&call_site(context)))));
        }
        let declared = Arc::new(Mutex::new(Vec::new()));
        let gathered = declared.clone();
        add_declarations(&mut natives, move |context, declaration| {
            let (mut gathered, site) = (gathered.lock(), call_site(context));
            if !belongs(&declaration) {
                return Err(raise(declaration.misplaced().at(&site)));
            }
            if gathered.len() == MOST_DECLARATIONS {
                return Err(raise(Failure::script(format!("a file is limited to {MOST_DECLARATIONS} declarations"))));
            }
            gathered.push((site, declaration));
            Ok(Dynamic::UNIT)
        });

        let mut engine = natives.into_engine(aliases);
        engine.set_module_resolver(Importer::new(&self.scripts));
        let (began, seconds) = (Instant::now(), LOADING_PATIENCE.as_secs());
        let endless = Failure::script(format!(
            "the file's top level was still running after {seconds} s; does it loop for ever?"
        ));
        engine.on_progress(move |_| (began.elapsed() > LOADING_PATIENCE).then(|| Dynamic::from(endless.clone())));
        engine.run_ast(&script.ast).map_err(|error| failure_of(*error, file))?;
        Ok(std::mem::take(&mut *declared.lock()))
    }
}
