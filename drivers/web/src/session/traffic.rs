//! Following requests from their start to their end.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use base64::prelude::*;
use serde::Deserialize;
use truetap_driver::{Event, Pending, Reply, Request};

use super::state::{Load, State};
use crate::connection::Notification;

#[derive(Default)]
pub struct Traffic {
    last_id: u64,
    open: HashMap<String, Exchange>,
    /// What to do to the real reply, by the id of the held request.
    pub amendments: HashMap<String, Box<dyn FnOnce(Reply) -> Reply + Send>>,
}

struct Exchange {
    id: u64,
    session: String,
    frame: String,
    /// Set for a script, sheet or frame that the last action asked for, which the page script can't follow.
    awaited: Option<Pending>,
}

impl Traffic {
    pub fn awaited(&self) -> impl Iterator<Item = Pending> {
        self.open.values().filter_map(|exchange| exchange.awaited.clone())
    }

    pub fn forget_awaited(&mut self) {
        self.open.values_mut().for_each(|exchange| exchange.awaited = None);
    }

    pub fn abandon(&mut self, session: &str) {
        self.open
            .values_mut()
            .filter(|exchange| exchange.session == session)
            .for_each(|exchange| exchange.awaited = None);
    }
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct WireRequest {
    url: String,
    method: String,
    headers: BTreeMap<String, String>,
    post_data_entries: Vec<BodyPart>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct BodyPart {
    bytes: String,
}

impl From<WireRequest> for Request {
    fn from(WireRequest { url, method, headers, post_data_entries }: WireRequest) -> Request {
        let body = post_data_entries.iter().flat_map(|part| BASE64_STANDARD.decode(&part.bytes).unwrap_or_default());
        Request { method: method.to_uppercase(), url, headers: headers.into_iter().collect(), body: body.collect() }
    }
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Fields {
    request_id: String,
    frame_id: String,
    r#type: String,
    request: WireRequest,
    response: Option<Head>,
    redirect_response: Option<Head>,
    error_text: Option<String>,
    canceled: bool,
}

#[derive(Deserialize)]
struct Head {
    status: u16,
}

impl State {
    pub(super) fn follow_request(&mut self, event: &Notification) {
        let step: fn(&mut State, &str, Fields) = match event.method {
            "Network.requestWillBeSent" => State::request_sent,
            "Network.responseReceived" => State::request_answered,
            "Network.loadingFinished" | "Network.loadingFailed" => State::request_ended,
            _ => return,
        };
        if let Some(fields) = event.params() {
            step(self, event.session, fields);
        }
    }

    fn request_sent(&mut self, session: &str, fields: Fields) {
        if let Some(&Exchange { id, .. }) = self.traffic.open.get(&fields.request_id) {
            let Some(Head { status }) = fields.redirect_response else { return };
            self.emit(Event::RequestAnswered { id, status });
            self.emit(Event::RequestEnded { id, error: None, at: Instant::now() });
        }
        if fields.r#type == "Preflight" || !fields.request.url.starts_with("http") {
            return;
        }
        let request = Request::from(fields.request);
        let awaited = matches!(fields.r#type.as_str(), "Script" | "Stylesheet" | "Document")
            .then(|| Pending::Request { method: request.method.clone(), url: request.url.clone() });
        if fields.r#type == "Document" && self.is_top(&fields.frame_id) {
            self.traffic.forget_awaited();
        }
        self.traffic.last_id += 1;
        let id = self.traffic.last_id;
        self.traffic
            .open
            .insert(fields.request_id, Exchange { id, session: session.to_owned(), frame: fields.frame_id, awaited });
        self.emit(Event::RequestSent { id, request, resource: fields.r#type.to_lowercase() });
    }

    fn request_answered(&mut self, _: &str, fields: Fields) {
        let (Some(exchange), Some(Head { status })) = (self.traffic.open.get_mut(&fields.request_id), fields.response)
        else {
            return;
        };
        let id = exchange.id;
        // From here on the document itself says when it is ready.
        if fields.r#type == "Document" {
            exchange.awaited = None;
            if let Some(tab) = self.tab_mut(&fields.frame_id) {
                tab.status = Some(status);
            }
        }
        self.emit(Event::RequestAnswered { id, status });
    }

    fn request_ended(&mut self, _: &str, fields: Fields) {
        let Some(exchange) = self.traffic.open.remove(&fields.request_id) else { return };
        let loading = Load::Fetching(fields.request_id);
        if let Some(frame) = self.frames.get_mut(&exchange.frame).filter(|frame| frame.load == loading) {
            // A download or an empty reply leaves the page as it was; any other failure brings an error page.
            if fields.canceled {
                frame.load = Load::Idle;
            } else if let Some(tab) = self.tab_mut(&exchange.frame) {
                tab.load_error = fields.error_text.clone();
            }
        }
        let error = if fields.canceled { Some("cancelled".to_owned()) } else { fields.error_text };
        self.emit(Event::RequestEnded { id: exchange.id, error, at: Instant::now() });
        if exchange.awaited.is_some() {
            self.emit(Event::Progress);
        }
    }
}
