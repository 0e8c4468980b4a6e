//! A case's own copy of the adaptation, and the calling of its hooks and entries.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rhai::{Dynamic, Engine, Map};
use truetap_evidence::Failure;
use truetap_types::{Site, Target};

use super::host::Host;
use crate::adaptation::Persona;
use crate::arguments::{to_json, written};
use crate::declare::Declaration;
use crate::engine::{Raised, text_in};
use crate::kept::Kept;
use crate::loading::{Library, Part};

const DEEPEST_ENTRY: usize = 20;

/// What one source has declared: `adapt/`, or the case's own file.
#[derive(Default)]
pub(super) struct Paths {
    entries: BTreeMap<String, Kept>,
    pub interrupts: Vec<(Target, Kept)>,
}

pub(super) struct Adaptation {
    pub library: Arc<Library>,
    pub persona: Persona,
    pub account: Dynamic,
    pub region: Dynamic,
    /// Each account's name and password, the case's own first.
    pub passwords: Vec<(String, String)>,
    /// The details of all that are declared, by their names.
    pub accounts: BTreeMap<String, Dynamic>,
    pub regions: BTreeMap<String, Dynamic>,
    pub on_login: Option<Kept>,
    pub on_region: Option<Kept>,
    pub shared: Paths,
    pub own: Paths,
    pub used: BTreeSet<Part>,
    /// No interrupt fires: one is running already, or the test wants none.
    pub is_deaf: bool,
    entries_under_way: usize,
}

fn named(mut details: Map, name: String) -> Dynamic {
    details.entry("name".into()).or_insert(name.into());
    details.into()
}

impl Paths {
    /// Gives back a declaration of any other kind.
    pub fn take(&mut self, declaration: Declaration) -> Option<Declaration> {
        match declaration {
            Declaration::Entry { name, body } => drop(self.entries.insert(name, body)),
            Declaration::Interrupt { trigger, body } => {
                self.interrupts.retain(|(known, _)| *known != trigger);
                self.interrupts.push((trigger, body));
            }
            other => return Some(other),
        }
        None
    }
}

impl Adaptation {
    pub fn new(library: Arc<Library>, persona: Persona) -> Adaptation {
        Adaptation {
            library,
            persona,
            account: Dynamic::UNIT,
            region: Dynamic::UNIT,
            passwords: Vec::new(),
            accounts: BTreeMap::new(),
            regions: BTreeMap::new(),
            on_login: None,
            on_region: None,
            shared: Paths::default(),
            own: Paths::default(),
            used: BTreeSet::new(),
            is_deaf: false,
            entries_under_way: 0,
        }
    }

    /// Takes a declaration of a file in `adapt/`.
    pub fn take(&mut self, declaration: Declaration) {
        let Persona { account, region, .. } = &self.persona;
        if let Declaration::Account { name, details } = &declaration {
            let place = if account.as_ref().is_some_and(|it| it.name == *name) { 0 } else { self.passwords.len() };
            let password = details.iter().find(|(key, _)| key.to_lowercase().contains("password"));
            self.passwords.splice(place..place, password.and_then(|(_, it)| Some((name.clone(), text_in(it)?))));
        }
        match self.shared.take(declaration) {
            Some(Declaration::Account { name, details }) => {
                let details = named(details, name.clone());
                if account.as_ref().is_some_and(|it| it.name == name) {
                    self.account = details.clone();
                }
                self.accounts.insert(name, details);
            }
            Some(Declaration::Region { name, details }) => {
                let details = named(details, name.clone());
                if region.as_ref().is_some_and(|it| it.name == name) {
                    self.region = details.clone();
                }
                self.regions.insert(name, details);
            }
            Some(Declaration::OnLogin(hook)) => self.on_login = Some(hook),
            Some(Declaration::OnRegion(hook)) => self.on_region = Some(hook),
            _ => {}
        }
    }

    /// Whether the case's file has its own version of an entry, which a hook may then take.
    pub fn overrides_an_entry(&self) -> bool {
        self.own.entries.keys().any(|name| self.shared.entries.contains_key(name))
    }

    pub fn entry_names(&self) -> Vec<String> {
        self.own
            .entries
            .keys()
            .chain(self.shared.entries.keys())
            .cloned()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    fn entry(&mut self, name: &str) -> Result<Kept, Box<Failure>> {
        if let Some(own) = self.own.entries.get(name) {
            return Ok(own.clone());
        }
        self.used.insert(Part::Entry(name.to_owned()));
        let catalog = &self.library.catalog;
        let known: Vec<&str> = self.own.entries.keys().chain(self.shared.entries.keys()).map(String::as_str).collect();
        let shared = self.shared.entries.get(name).ok_or_else(|| catalog.undeclared("entry", name, &known))?;
        catalog.find(&catalog.entries, name).map(|()| shared.clone())
    }
}

impl Host {
    /// Runs some adaptation. Its assertions are not the case's, and its failure is that of a precondition.
    pub fn adapt<T>(&self, group: String, what: &str, run: impl FnOnce() -> Result<T, Box<Failure>>) -> Raised<T> {
        let before = self.with_tester(|tester| (tester.log().steps.len(), tester.log().failure().is_some()));
        self.groups.lock().push(group);
        let ended = run().map_err(|failure| self.fail(*failure));
        self.groups.lock().pop();
        if let Some((first_step, had_failed)) = before {
            self.with_tester(|tester| tester.disown(first_step, Some(what).filter(|_| !had_failed)));
        }
        ended
    }

    pub fn go_to(&self, engine: &Engine, name: &str, params: Option<Map>, site: &Site) -> Raised<Dynamic> {
        let entry = self.adaptation.lock().entry(name);
        let entry = entry.map_err(|failure| self.fail(failure.at(site)))?;
        if self.adaptation.lock().entries_under_way == DEEPEST_ENTRY {
            let message =
                format!("entries are nested past the limit of {DEEPEST_ENTRY}; does {name:?} lead to itself?");
            return Err(self.fail(Failure::script(message).at(site)));
        }
        let shown = params.as_ref().and_then(|params| to_json(&params.clone().into()).ok());
        let group =
            format!("go_to({name:?}{})", shown.map(|params| format!(", {}", written(&params))).unwrap_or_default());
        self.adaptation.lock().entries_under_way += 1;
        let ended = self
            .adapt(group, &format!("the entry {name:?}"), || entry.offer(engine, params.unwrap_or_default().into()));
        self.adaptation.lock().entries_under_way -= 1;
        ended
    }

    pub fn enter_region(&self, engine: &Engine) -> Raised<()> {
        let adaptation = self.adaptation.lock();
        let (Some(hook), Some(region)) = (adaptation.on_region.clone(), &adaptation.persona.region) else {
            return Ok(());
        };
        let (what, details) = (format!("on_region for {:?}", region.name), adaptation.region.clone());
        drop(adaptation);
        self.adapt("on_region".to_owned(), &what, || hook.offer(engine, details)).map(drop)
    }
}
