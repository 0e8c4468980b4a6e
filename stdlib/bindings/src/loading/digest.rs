//! Digests of all that a case rests on, by which two versions of a project show which cases differ.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Declared, Library};
use crate::adaptation::{Origin, Persona};
use crate::functions::{Kind, function};

/// A piece of adaptation of which only a run tells whether a case uses it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Entry(String),
    Interrupt(String),
}

struct FileDigest {
    /// Of each declaration at the top level, by its line.
    own: BTreeMap<u32, u64>,
    /// Of the rest, and of all that the file imports.
    shared: u64,
}

#[derive(Default)]
pub(crate) struct Digests(Mutex<HashMap<String, Arc<FileDigest>>>);

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Library {
    fn digest_file(&self, file: &str) -> FileDigest {
        let (aliases, is_adaptation) = (self.aliases_for(Some(file)), self.catalog.files.iter().any(|it| it == file));
        let stands_alone = |name: &str| match function(aliases.meaning(name)) {
            Some(function) if is_adaptation => function.kind == Kind::Declaration,
            function => function.is_some_and(|function| function.name == "test"),
        };
        let (declarations, rest) = self.scripts.compile(file).map(|it| it.split(stands_alone)).unwrap_or_default();
        let mut own = BTreeMap::new();
        for (line, code) in declarations {
            own.insert(line, digest((own.get(&line), code)));
        }
        FileDigest { own, shared: digest((rest, self.code_imported_by(file))) }
    }

    fn code_imported_by(&self, file: &str) -> Vec<(String, String)> {
        let mut scripts = self.scripts.with_imports([file.to_owned()]);
        if scripts.iter().any(|script| script.computes_an_import()) {
            let modules = self.sources().files().into_keys().filter(|name| name.starts_with("lib/"));
            scripts.extend(self.scripts.with_imports(modules.filter(|name| name.ends_with(".rhai"))));
        }
        scripts.iter().skip(1).map(|module| (module.file.clone(), module.split(|_| false).1)).collect()
    }

    fn digest_at(&self, Origin { file, site }: &Origin) -> u64 {
        let whole =
            self.digests.0.lock().entry(file.clone()).or_insert_with(|| Arc::new(self.digest_file(file))).clone();
        match whole.own.get(&site.line).filter(|_| site.file == *file) {
            Some(own) => digest((whole.shared, own)),
            // It is declared from inside some other statement, which may be any.
            None => digest((whole.shared, whole.own.values().collect::<Vec<_>>())),
        }
    }

    pub(crate) fn digest_of_persona(&self, persona: &Persona) -> u64 {
        let catalog = &self.catalog;
        let account = persona.account.as_ref().and_then(|account| catalog.accounts.items.get(&account.name));
        let region = persona.region.as_ref().and_then(|region| catalog.regions.items.get(&region.name));
        let hook = |name: &str, runs: bool| catalog.hooks.items.get(name).filter(|_| runs).map(|hook| &hook.origin);
        let origins = [
            account.map(|account| &account.origin),
            region.map(|region| &region.origin),
            hook("on_login", account.is_some()),
            hook("on_region", region.is_some()),
        ];
        digest(origins.map(|origin| origin.map(|origin| self.digest_at(origin))))
    }

    /// Covers the test's code, its row, its account and region with their hooks, and which pop-ups are watched for.
    pub fn digest_of_case(&self, test: &Declared, row: Option<usize>, persona: &Persona) -> u64 {
        let code = self.digest_at(&Origin { file: test.file.clone(), site: test.site.clone() });
        let cells = test.sheet.as_ref().zip(row).map(|(sheet, row)| (&sheet.columns, &sheet.rows[row].cells));
        digest((code, cells, self.digest_of_persona(persona), self.catalog.interrupts.names(), self.aliases_for(None)))
    }

    pub fn digest_of_part(&self, part: &Part) -> u64 {
        let item = match part {
            Part::Entry(name) => self.catalog.entries.items.get(name),
            Part::Interrupt(words) => self.catalog.interrupts.items.get(words),
        };
        digest(item.map(|item| (item.value.is_ok(), self.digest_at(&item.origin))))
    }
}
