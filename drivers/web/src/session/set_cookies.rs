//! The `Set-Cookie` headers of real replies, which the browser leaves out of a held reply and reports apart.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use serde::Deserialize;
use tokio::sync::watch;
use truetap_driver::Headers;

use super::Session;
use super::state::State;
use crate::connection::Notification;

/// The report is about as quick as the reply, but none comes for a reply that no server sent.
const PATIENCE: Duration = Duration::from_millis(500);

/// By the request's id in the `Network` domain, for requests whose replies will be held.
#[derive(Default)]
pub struct SetCookies(HashMap<String, watch::Sender<Option<Headers>>>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawHead {
    request_id: String,
    headers: BTreeMap<String, String>,
}

impl SetCookies {
    /// Before the request is let go. Each hop of a redirect is awaited anew.
    pub fn await_for(&mut self, request: &str) {
        self.0.extend((!request.is_empty()).then(|| (request.to_owned(), watch::Sender::new(None))));
    }
}

impl State {
    pub(super) fn note_raw_head(&mut self, event: &Notification) {
        let head = (!self.set_cookies.0.is_empty()).then(|| event.params::<RawHead>()).flatten();
        let Some((awaited, head)) = head.and_then(|head| Some((self.set_cookies.0.get(&head.request_id)?, head)))
        else {
            return;
        };
        let named = head.headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("set-cookie"));
        let cookies = named.flat_map(|(name, all)| all.lines().map(|cookie| (name.clone(), cookie.to_owned())));
        awaited.send_replace(Some(cookies.collect()));
    }
}

impl Session {
    pub(super) async fn cookies_set_by(&self, request: &str) -> Headers {
        let Some(mut report) = self.state.lock().set_cookies.0.get(request).map(watch::Sender::subscribe) else {
            return Headers::new();
        };
        let reported = tokio::time::timeout(PATIENCE, report.wait_for(Option::is_some)).await;
        let cookies = reported.ok().and_then(|cookies| cookies.ok()?.clone());
        self.state.lock().set_cookies.0.remove(request);
        cookies.unwrap_or_default()
    }
}
