//! Following sockets and flowing replies that real servers feed.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use base64::prelude::*;
use serde::Deserialize;
use serde_json::json;
use truetap_driver::{Event, Message, Overhearer, Request, Speaker};

use super::Session;
use super::state::State;
use crate::connection::Notification;

const TEXT_FRAME: u8 = 1;
const BINARY_FRAME: u8 = 2;

/// Both are by the request's id in the `Network` domain.
#[derive(Default)]
pub struct Overheard {
    sockets: HashMap<String, u64>,
    overhearers: HashMap<String, Overhearer>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Fields {
    request_id: String,
    url: String,
    /// A piece of a body, in Base64.
    data: String,
    canceled: bool,
    response: Response,
}

/// A handshake's, or a frame.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Response {
    status: u16,
    headers: BTreeMap<String, String>,
    opcode: u8,
    payload_data: String,
}

impl Response {
    fn message(self) -> Option<Message> {
        match self.opcode {
            TEXT_FRAME => Some(Message::Text(self.payload_data)),
            BINARY_FRAME => BASE64_STANDARD.decode(self.payload_data).ok().map(Message::Binary),
            _ => None,
        }
    }
}

impl Session {
    /// For a reply that is being held, so that none of its body has come.
    pub(super) async fn overhear_body(&self, request: &str, overhearer: Overhearer) {
        let session = {
            let mut state = self.state.lock();
            state.overheard.overhearers.insert(request.to_owned(), overhearer);
            state.traffic.session_of(request)
        };
        let Some(session) = session else { return };
        let params = json!({ "requestId": request });
        let _ = self.connection.send_raw(&session, "Network.streamResourceContent", params).done().await;
    }
}

impl State {
    pub(super) fn overhear(&mut self, event: &Notification) {
        let is_about_life = matches!(
            event.method,
            "Network.webSocketCreated" | "Network.webSocketHandshakeResponseReceived" | "Network.webSocketClosed"
        );
        let fields = (is_about_life || !self.overheard.overhearers.is_empty()).then(|| event.params::<Fields>());
        let Some(Fields { request_id, url, data, canceled, response }) = fields.flatten() else { return };
        let socket = self.overheard.sockets.get(&request_id).copied();
        let heard = match event.method {
            "Network.webSocketCreated" => return self.socket_opened(request_id, Request::socket(url)),
            "Network.webSocketHandshakeResponseReceived" => {
                socket.inspect(|&id| self.emit(Event::RequestAnswered { id, status: response.status }));
                let mut headers = response.headers.into_iter();
                let protocol = headers.find(|(name, _)| name.eq_ignore_ascii_case("sec-websocket-protocol"));
                Some((Speaker::Server, Message::Open(protocol.map(|(_, value)| value).unwrap_or_default())))
            }
            "Network.webSocketClosed" => {
                socket.inspect(|&id| self.emit(Event::RequestEnded { id, error: None, at: Instant::now() }));
                self.overheard.sockets.remove(&request_id);
                Some((Speaker::Server, Message::NORMAL_CLOSE))
            }
            "Network.webSocketFrameSent" => response.message().map(|message| (Speaker::App, message)),
            "Network.webSocketFrameReceived" => response.message().map(|message| (Speaker::Server, message)),
            "Network.dataReceived" => {
                let piece = BASE64_STANDARD.decode(data).ok().filter(|piece| !piece.is_empty());
                piece.map(|piece| (Speaker::Server, Message::Binary(piece)))
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                Some((if canceled { Speaker::App } else { Speaker::Server }, Message::NORMAL_CLOSE))
            }
            _ => None,
        };
        if let Some(((speaker, message), overhearer)) = heard.zip(self.overheard.overhearers.get_mut(&request_id)) {
            overhearer(speaker, message);
        }
    }

    fn socket_opened(&mut self, request_id: String, request: Request) {
        let overhearer = self.interceptor.as_ref().and_then(|interceptor| interceptor.overhear(&request));
        self.overheard.overhearers.extend(overhearer.map(|overhearer| (request_id.clone(), overhearer)));
        let id = self.tell_of(request);
        self.overheard.sockets.insert(request_id, id);
    }
}
