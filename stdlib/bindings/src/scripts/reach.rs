//! Following calls from one function into others, and into modules.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Call, Script, Scripts, module_file};
use crate::functions::Aliases;

/// Which calls are followed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reached {
    /// Those that are sure to be made.
    Certainly,
    Possibly,
}

impl Scripts {
    /// The module that a script knows by this name.
    pub fn module_in(&self, script: &Script, name: &str) -> Option<Arc<Script>> {
        let import = script.syntax.imports.iter().rfind(|import| import.name == name)?;
        self.compile(&module_file(&import.path)).ok()
    }

    /// The first answer of `ask` to a call that a function of `file`, or of a module that it imports, leads to.
    pub fn find_call<T>(
        &self,
        (file, function): (&str, &str),
        aliases: &Aliases,
        reached: Reached,
        mut ask: impl FnMut(&str, &Call) -> Option<T>,
    ) -> Option<T> {
        let has_it = |script: &Arc<Script>| script.syntax.functions.contains_key(function);
        let home = self.with_imports([file.to_owned()]).into_iter().find(has_it)?;
        let (mut ahead, mut seen) = (vec![(home, function.to_owned())], BTreeSet::new());
        while let Some((script, function)) = ahead.pop() {
            let is_new = seen.insert((script.file.clone(), function.clone()));
            let Some(body) = script.syntax.functions.get(&function).filter(|_| is_new) else { continue };
            let here = |name: &str| (script.clone(), name.to_owned());
            if reached == Reached::Possibly {
                ahead.extend(body.closures.iter().map(|name| here(name)));
            }
            for call in body.calls.iter().filter(|call| call.is_certain || reached == Reached::Possibly) {
                if let Some(module) = &call.module {
                    ahead.extend(self.module_in(&script, module).map(|module| (module, call.name.clone())));
                } else if script.syntax.functions.contains_key(&call.name) {
                    ahead.push(here(&call.name));
                } else if aliases.meaning(&call.name) == "step" {
                    ahead.extend(call.closures().map(here));
                } else if let Some(answer) = ask(aliases.meaning(&call.name), call) {
                    return Some(answer);
                }
            }
        }
        None
    }
}
