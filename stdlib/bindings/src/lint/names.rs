//! Which functions and entries a script can call.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use truetap_types::nearest;

use super::Remark;
use crate::engine::bare_engine;
use crate::functions::{Aliases, Function, function};
use crate::loading::Library;
use crate::mistakes::other_name;
use crate::scripts::{Call, Script};

/// Rhai's parser and interpreter know these themselves.
const KEYWORDS: [&str; 9] =
    ["print", "debug", "type_of", "Fn", "call", "curry", "is_shared", "is_def_var", "is_def_fn"];

static STANDARD: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let registered = bare_engine().collect_fn_metadata(None, |it| Some(it.metadata.name.to_string()), true);
    let refused = ["sleep", "exit"];
    registered.into_iter().chain(KEYWORDS.map(str::to_owned)).filter(|name| !refused.contains(&&**name)).collect()
});

pub(super) fn is_standard(name: &str) -> bool {
    STANDARD.contains(name)
}

pub(super) struct Names<'a> {
    pub library: &'a Library,
    script: &'a Script,
    aliases: Aliases,
    /// `None` if some are named only while a case runs.
    pub entries: Option<Vec<String>>,
}

impl<'a> Names<'a> {
    pub fn new(library: &'a Library, script: &'a Script, users: &[String]) -> Names<'a> {
        let files = || users.iter().chain([&script.file]).cloned();
        let aliases = library.scripts.aliases_in(library.catalog.files.iter().cloned().chain(files()));
        let scripts = library.scripts.with_imports(files().filter(|file| !library.catalog.files.contains(file)));
        let own = scripts.iter().flat_map(|it| it.syntax.calls()).filter(|call| aliases.meaning(&call.name) == "entry");
        let shared = library.entry_names().into_iter().map(|name| Some(name.to_owned()));
        Names { entries: own.map(|call| call.text(0)).chain(shared).collect(), library, script, aliases }
    }

    /// The function of Truetap's that a call is of.
    pub fn function_of(&self, call: &Call) -> Option<&'static Function> {
        let is_plain =
            call.module.is_none() && !call.is_method && !self.script.syntax.functions.contains_key(&call.name);
        function(self.aliases.meaning(&call.name)).filter(|_| is_plain)
    }

    /// Objects to a call of a function that doesn't exist.
    pub fn remark_on(&self, call: &Call) -> Option<Remark> {
        let name = call.name.as_str();
        let unknown = |message, help| Some(Remark::new("unknown_function", message, help));
        if let Some(module) = &call.module {
            let is_imported = self.script.syntax.imports.iter().any(|import| import.name == *module);
            if !is_imported && !module.contains("::") && module != "global" {
                let help = format!("import \"lib/{module}\" as {module};");
                return Some(Remark::new("unknown_module", format!("no module is imported as `{module}`"), Some(help)));
            }
            let found = self.library.scripts.module_in(self.script, module)?;
            let help = nearest(name, found.syntax.functions.keys().map(String::as_str));
            let message = format!("{} has no function `{name}`", found.file);
            return unknown(message, help.map(|it| format!("did you mean `{it}`?")))
                .filter(|_| !found.syntax.functions.contains_key(name));
        }
        let own = || self.script.syntax.functions.keys().map(String::as_str).chain(self.aliases.iter().map(|it| it.0));
        if function(name).is_some() || is_standard(name) || own().any(|it| it == name) {
            return None;
        }
        let help = other_name(name, own().chain(STANDARD.iter().map(String::as_str)));
        // A method may be a closure in a map.
        unknown(format!("there is no function `{name}`"), help.clone())
            .filter(|_| !call.is_method || !self.is_key(name))
    }

    fn is_key(&self, name: &str) -> bool {
        self.script.text.contains(&format!("{name}:"))
    }
}
