//! Holding each request until the case's interceptor has decided on it.

use std::sync::Arc;

use base64::prelude::*;
use chromiumoxide_cdp::cdp::browser_protocol::fetch;
use chromiumoxide_cdp::cdp::browser_protocol::network::ErrorReason;
use serde::Deserialize;
use truetap_driver::{Reply, Routing};

use super::Session;
use super::state::State;
use super::traffic::WireRequest;
use crate::connection::Notification;

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Paused {
    request_id: String,
    request: WireRequest,
    response_status_code: Option<u16>,
    response_error_reason: Option<String>,
    response_headers: Vec<fetch::HeaderEntry>,
}

impl Session {
    pub(super) fn route(self: &Arc<Self>, state: &mut State, event: &Notification) {
        let Some(paused) = event.params::<Paused>() else { return };
        let (this, session) = (self.clone(), event.session.to_owned());
        if paused.response_status_code.is_some() || paused.response_error_reason.is_some() {
            let amend = state.traffic.amendments.remove(&paused.request_id);
            tokio::spawn(async move {
                let routing = match amend {
                    Some(amend) => this.real_reply(&session, &paused).await.map(amend).map(Routing::Answer),
                    None => None,
                };
                this.release(&session, paused.request_id, routing.unwrap_or(Routing::Pass)).await;
            });
        } else if let Some(interceptor) = state.interceptor.clone() {
            tokio::spawn(async move {
                let routing = interceptor.intercept(paused.request.into()).await;
                this.release(&session, paused.request_id, routing).await;
            });
        }
    }

    async fn real_reply(&self, session: &str, paused: &Paused) -> Option<Reply> {
        let status = paused.response_status_code?;
        let asking = self.connection.send(session, fetch::GetResponseBodyParams::new(paused.request_id.clone()));
        let got: fetch::GetResponseBodyReturns = asking.reply().await.ok()?;
        let body = if got.base64_encoded { BASE64_STANDARD.decode(got.body).ok()? } else { got.body.into_bytes() };
        let headers = paused.response_headers.iter().map(|header| (header.name.clone(), header.value.clone()));
        Some(Reply { status, headers: headers.collect(), body })
    }

    async fn release(&self, session: &str, id: String, routing: Routing) {
        let abort = || fetch::FailRequestParams::new(id.clone(), ErrorReason::ConnectionReset);
        let mut pass = fetch::ContinueRequestParams::new(id.clone());
        match routing {
            Routing::Pass => drop(self.connection.send(session, pass)),
            Routing::Abort => drop(self.connection.send(session, abort())),
            Routing::Amend(amend) => {
                self.state.lock().traffic.amendments.insert(id, amend);
                pass.intercept_response = Some(true);
                self.connection.send(session, pass);
            }
            Routing::Answer(Reply { status, headers, body }) => {
                let mut answer = fetch::FulfillRequestParams::new(id.clone(), status);
                // The browser refuses a status that it has no phrase for.
                answer.response_phrase = Some(
                    http::StatusCode::from_u16(status)
                        .ok()
                        .and_then(|it| it.canonical_reason())
                        .unwrap_or("Status")
                        .to_owned(),
                );
                answer.response_headers =
                    Some(headers.into_iter().map(|(name, value)| fetch::HeaderEntry { name, value }).collect());
                answer.body = Some(BASE64_STANDARD.encode(body).into());
                if self.connection.send(session, answer).done().await.is_err() {
                    self.connection.send(session, abort());
                }
            }
        }
    }
}
