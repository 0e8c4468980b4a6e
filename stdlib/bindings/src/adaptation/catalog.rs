//! The names that `adapt/` declares, and what is wrong with any of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use truetap_evidence::{Failure, Reason};
use truetap_types::{Site, did_you_mean};

use super::{Account, Region};
use crate::arguments::{Parsed, to_json};
use crate::declare::Declaration;
use crate::kept::Kept;
use crate::loading::{Fault, not_set, stood_in_for};

/// Where something is declared.
#[derive(Debug, Clone)]
pub(crate) struct Origin {
    /// The file whose top level declares it, which may call on a module to do so.
    pub file: String,
    pub site: Site,
}

pub(crate) struct Item<T> {
    pub origin: Origin,
    /// Or why no case can use it.
    pub value: Result<T, Box<Failure>>,
}

/// Declarations of one kind, by name.
pub(crate) struct Shelf<T> {
    noun: &'static str,
    pub items: BTreeMap<String, Item<T>>,
}

pub(crate) struct Catalog {
    /// The files that load. Each case runs their top levels anew.
    pub files: Vec<String>,
    pub accounts: Shelf<Arc<Account>>,
    pub regions: Shelf<Arc<Region>>,
    pub entries: Shelf<()>,
    pub interrupts: Shelf<()>,
    /// `on_login` and `on_region`.
    pub hooks: Shelf<()>,
    pub faults: Vec<Fault>,
}

fn place(site: &Site) -> String {
    format!("{}:{}", site.file, site.line)
}

impl<T> Shelf<T> {
    fn new(noun: &'static str) -> Shelf<T> {
        Shelf { noun, items: BTreeMap::new() }
    }

    pub fn names(&self) -> Vec<&str> {
        self.items.keys().map(String::as_str).collect()
    }

    /// A mistake in a declaration, or a second of its name, takes down only the cases that need it.
    fn add(&mut self, name: &str, origin: Origin, parsed: Parsed<T>, lacks: Option<String>) -> Option<Fault> {
        let title = format!("the {} {name:?}", self.noun);
        let first = self.items.get(name).map(|first| first.origin.clone());
        let checked = match (&first, parsed) {
            (Some(first), _) => {
                Err(format!("{title} is declared twice: {} and {}", place(&first.site), place(&origin.site)))
            }
            (None, Err(why)) if lacks.is_none() => Err(format!("{title} at {} is wrong: {why}", place(&origin.site))),
            (None, parsed) => Ok(parsed.ok().filter(|_| lacks.is_none())),
        };
        let (value, fault) = match checked {
            Ok(Some(value)) => (Ok(value), None),
            Ok(None) => {
                let unset = not_set(&lacks.unwrap_or_default());
                (Err(Failure { message: format!("{}, and {title} needs it", unset.message), ..unset }.into()), None)
            }
            Err(message) => {
                let failure = Failure::new(Reason::Precondition, message).at(&origin.site);
                let files = [origin.file.clone()].into_iter().chain(first.map(|first| first.file)).collect();
                (Err(failure.clone().into()), Some(Fault { files, failure, stops_file: false }))
            }
        };
        self.items.insert(name.to_owned(), Item { origin, value });
        fault
    }
}

impl Default for Catalog {
    fn default() -> Catalog {
        Catalog {
            files: Vec::new(),
            accounts: Shelf::new("account"),
            regions: Shelf::new("region"),
            entries: Shelf::new("entry"),
            interrupts: Shelf::new("interrupt"),
            hooks: Shelf::new("hook"),
            faults: Vec::new(),
        }
    }
}

impl Catalog {
    /// `lacked_by` names a secret that is not set, and that a closure needs.
    pub fn add(&mut self, origin: Origin, declaration: Declaration, lacked_by: impl Fn(&Kept) -> Option<String>) {
        let read = |details: rhai::Map| {
            let details = details.into();
            (to_json(&details).map(|json| json.as_object().cloned().unwrap_or_default()), stood_in_for(&details))
        };
        let fault = match declaration {
            Declaration::Account { name, details } => {
                let (details, lacks) = read(details);
                self.accounts.add(&name, origin, details.and_then(|it| Account::parse(&name, it)).map(Arc::new), lacks)
            }
            Declaration::Region { name, details } => {
                let (details, lacks) = read(details);
                self.regions.add(&name, origin, details.and_then(|it| Region::parse(&name, it)).map(Arc::new), lacks)
            }
            Declaration::OnLogin(hook) => self.hooks.add("on_login", origin, Ok(()), lacked_by(&hook)),
            Declaration::OnRegion(hook) => self.hooks.add("on_region", origin, Ok(()), lacked_by(&hook)),
            Declaration::Entry { name, body } => self.entries.add(&name, origin, Ok(()), lacked_by(&body)),
            Declaration::Interrupt { trigger, .. } => self.interrupts.add(&trigger.words(), origin, Ok(()), None),
            _ => None,
        };
        self.faults.extend(fault);
    }

    /// A file that doesn't load may be the one that declares what is missing.
    pub fn unloaded_file(&self) -> Option<&str> {
        self.faults.iter().find(|fault| fault.stops_file).map(|fault| fault.files[0].as_str())
    }

    pub fn undeclared(&self, noun: &str, name: &str, known: &[&str]) -> Failure {
        let reason = match self.unloaded_file() {
            Some(file) => format!("{file} doesn't load"),
            None if known.is_empty() => "adapt/ declares none".to_owned(),
            None => did_you_mean(name, known),
        };
        Failure::new(Reason::Precondition, format!("no {noun} is named {name:?}; {reason}"))
    }

    pub fn find<T: Clone>(&self, shelf: &Shelf<T>, name: &str) -> Result<T, Box<Failure>> {
        let item = shelf.items.get(name).ok_or_else(|| self.undeclared(shelf.noun, name, &shelf.names()))?;
        item.value.clone()
    }
}
