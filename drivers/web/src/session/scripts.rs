//! The scripts that a case adds to every document and worker, beyond the two that each has.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use chromiumoxide_cdp::cdp::browser_protocol::page;
use chromiumoxide_cdp::cdp::js_protocol::runtime::EvaluateParams;
use serde::Deserialize;
use serde_json::json;

use super::Session;
use super::state::State;
use crate::connection::Call;
use crate::page_script;

#[derive(Deserialize)]
pub struct Added {
    pub identifier: page::ScriptIdentifier,
}

#[derive(Default)]
pub struct Scripts {
    /// For pages and workers, in the order in which they must run.
    lasting: Vec<String>,
    /// Those that are replaced or taken away as pages come, by their purpose.
    changing: HashMap<Purpose, String>,
    /// The call that added each changing one, by session.
    added: HashMap<(String, Purpose), Call>,
    seed: Option<u32>,
    visits: BTreeMap<String, u32>,
    /// The origin whose first page the storage script waits for.
    awaited_origin: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    Seed,
    Storage,
}

impl Session {
    /// It runs in what is open too.
    pub fn add_everywhere(&self, source: String) -> Vec<Call> {
        let mut state = self.state.lock();
        let pages = state.page_sessions.iter().map(|id| self.add_script(id, &source, None, true));
        let calls = pages.collect();
        // A worker that is busy would hold its answer back, and a sleeping one gives none.
        state.worker_sessions.iter().for_each(|id| drop(self.connection.send(id, EvaluateParams::new(&source))));
        state.scripts.lasting.push(source);
        calls
    }

    pub fn seed_random(self: &Arc<Self>, seed: u32) {
        let mut state = self.state.lock();
        (state.scripts.seed, state.scripts.visits) = (Some(seed), BTreeMap::new());
        self.renew_seed(&mut state);
    }

    pub fn run_on_first_page_of(self: &Arc<Self>, origin: &str, source: String) {
        let mut state = self.state.lock();
        state.scripts.awaited_origin = Some(origin.to_owned());
        self.change_script(&mut state, Purpose::Storage, Some(source));
    }

    pub(super) fn add_scripts_to_page(&self, session: &str, state: &mut State) {
        state.scripts.lasting.iter().for_each(|source| drop(self.add_script(session, source, None, true)));
        for (purpose, source) in &state.scripts.changing {
            state.scripts.added.insert((session.to_owned(), *purpose), self.add_script(session, source, None, true));
        }
    }

    pub(super) fn add_scripts_to_worker(&self, session: &str, state: &State) {
        state
            .scripts
            .lasting
            .iter()
            .for_each(|source| drop(self.connection.send(session, EvaluateParams::new(source))));
    }

    pub(super) fn note_visit(self: &Arc<Self>, state: &mut State, address: &str, is_top: bool) {
        let is_wanted = !state.scripts.changing.is_empty();
        let Some(url) = is_wanted.then(|| address.parse::<http::Uri>().ok()).flatten() else { return };
        if state.scripts.seed.is_some() {
            *state.scripts.visits.entry(url.path().to_owned()).or_default() += 1;
            self.renew_seed(state);
        }
        if is_top && state.scripts.awaited_origin.take_if(|origin| address.starts_with(&format!("{origin}/"))).is_some()
        {
            self.change_script(state, Purpose::Storage, None);
        }
    }

    fn renew_seed(self: &Arc<Self>, state: &mut State) {
        let call = format!("seedRandom({}, {})", json!(state.scripts.seed), json!(state.scripts.visits));
        self.change_script(state, Purpose::Seed, Some(page_script::random(&call)));
    }

    fn change_script(self: &Arc<Self>, state: &mut State, purpose: Purpose, source: Option<String>) {
        let State { scripts, page_sessions, .. } = state;
        for session in page_sessions.iter() {
            let (key, this) = ((session.clone(), purpose), self.clone());
            let outdated = scripts.added.remove(&key);
            scripts.added.extend(source.iter().map(|it| (key.clone(), self.add_script(session, it, None, false))));
            let Some(outdated) = outdated else { continue };
            tokio::spawn(async move {
                if let Ok(Added { identifier }) = outdated.reply().await {
                    this.connection.send(&key.0, page::RemoveScriptToEvaluateOnNewDocumentParams::new(identifier));
                }
            });
        }
        match source {
            Some(source) => scripts.changing.insert(purpose, source),
            None => scripts.changing.remove(&purpose),
        };
    }
}
