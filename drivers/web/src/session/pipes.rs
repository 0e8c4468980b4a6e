//! Being the server of a page's sockets and event streams, through the script that stands in for them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use base64::prelude::*;
use chromiumoxide_cdp::cdp::js_protocol::runtime;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use truetap_driver::{Event, Message, Pipe, Reply, Request, Routing};

use super::state::State;
use super::{Remote, Session};
use crate::connection::{Call, Notification};
use crate::page_script;

const SWITCHING_PROTOCOLS: u16 = 101;
const DROPPED: u16 = 1006;

#[derive(Default)]
pub struct Pipes {
    pub are_laid: bool,
    announced: u64,
    /// Those whose name is on its way to the page, in the answer to a request.
    unclaimed: HashMap<String, Pipe>,
    /// Where the page's messages go, by the pipe's name.
    open: HashMap<String, UnboundedSender<Message>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum WireMessage {
    Open(String),
    Text(String),
    Binary(String),
    Close(u16),
    Pass(bool),
}

impl From<Message> for WireMessage {
    fn from(message: Message) -> WireMessage {
        match message {
            Message::Open(protocol) => WireMessage::Open(protocol),
            Message::Text(text) => WireMessage::Text(text),
            Message::Binary(bytes) => WireMessage::Binary(BASE64_STANDARD.encode(bytes)),
            Message::Close(code) => WireMessage::Close(code),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BindingCall {
    name: String,
    payload: String,
    execution_context_id: i64,
}

#[derive(Deserialize)]
struct Said {
    pipe: String,
    opening: Option<Opening>,
    message: Option<WireMessage>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Opening {
    socket: String,
    protocols: String,
}

/// The page's end of a pipe.
struct FarEnd {
    session: String,
    context: i64,
    pipe: String,
}

impl Session {
    pub fn lay_pipes(&self, session: &str, is_page: bool) -> Call {
        self.connection.send(session, runtime::AddBindingParams::new(page_script::PIPE_BINDING));
        match is_page {
            true => self.add_script(session, &page_script::PIPES, None, true),
            false => self.connection.send(session, runtime::EvaluateParams::new(page_script::PIPES.as_str())),
        }
    }

    /// The whole answer from which the page's script learns where the body will come from.
    pub(super) fn announce_pipe(&self, mut head: Reply, pipe: Pipe) -> Reply {
        let pipes = &mut self.state.lock().pipes;
        pipes.announced += 1;
        let name = pipes.announced.to_string();
        for (_, kind) in head.headers.iter_mut().filter(|(key, _)| key.eq_ignore_ascii_case("content-type")) {
            kind.push_str(&format!("; truetap={name}"));
        }
        head.headers.retain(|(key, _)| !key.eq_ignore_ascii_case("content-length"));
        head.body = format!("event: truetap\ndata: {name}\n\n").into_bytes();
        pipes.unclaimed.insert(name, pipe);
        head
    }

    /// Returns whether the call was about a pipe.
    pub(super) fn hear_pipe(self: &Arc<Self>, state: &mut State, event: &Notification) -> bool {
        let call = state.pipes.are_laid.then(|| event.params::<BindingCall>()).flatten();
        let Some(call) = call.filter(|call| call.name == page_script::PIPE_BINDING) else { return false };
        let Ok(Said { pipe, opening, message }) = serde_json::from_str(&call.payload) else { return true };
        let end = FarEnd { session: event.session.to_owned(), context: call.execution_context_id, pipe };
        let message = match (opening, message) {
            (Some(opening), _) => {
                self.open_pipe(state, end, opening);
                return true;
            }
            (_, Some(WireMessage::Text(text))) => Message::Text(text),
            (_, Some(WireMessage::Binary(bytes))) => Message::Binary(BASE64_STANDARD.decode(bytes).unwrap_or_default()),
            _ => {
                state.pipes.open.remove(&end.pipe);
                return true;
            }
        };
        state.pipes.open.get(&end.pipe).inspect(|server| drop(server.send(message)));
        true
    }

    fn open_pipe(self: &Arc<Self>, state: &mut State, end: FarEnd, Opening { socket, protocols }: Opening) {
        let this = self.clone();
        if let Some(Pipe { say, heard }) = state.pipes.unclaimed.remove(&end.pipe) {
            state.pipes.open.insert(end.pipe.clone(), say);
            tokio::spawn(async move { this.pour(heard, &end).await });
        } else if let Some(interceptor) = state.interceptor.clone().filter(|_| !socket.is_empty()) {
            let headers = vec![("sec-websocket-protocol".to_owned(), protocols)];
            let request = Request { headers, ..Request::socket(socket) };
            tokio::spawn(
                async move { this.serve_socket(interceptor.intercept(request.clone()).await, request, end).await },
            );
        }
    }

    async fn serve_socket(&self, routing: Routing, request: Request, end: FarEnd) {
        if !matches!(routing, Routing::Stream(..) | Routing::Abort | Routing::Answer(_)) {
            self.deliver(&end, WireMessage::Pass(true)).await;
            return;
        }
        let id = self.state.lock().tell_of(request);
        let mut error = None;
        if let Routing::Stream(_, Pipe { say, heard }) = routing {
            self.state.lock().pipes.open.insert(end.pipe.clone(), say);
            self.state.lock().emit(Event::RequestAnswered { id, status: SWITCHING_PROTOCOLS });
            self.pour(heard, &end).await;
        } else {
            self.deliver(&end, WireMessage::Close(DROPPED)).await;
            error = Some("net::ERR_CONNECTION_RESET".to_owned());
        }
        self.state.lock().emit(Event::RequestEnded { id, error, at: Instant::now() });
    }

    async fn pour(&self, mut messages: UnboundedReceiver<Message>, end: &FarEnd) {
        while let Some(message) = messages.recv().await {
            let is_last = matches!(message, Message::Close(_));
            if !self.deliver(end, message.into()).await || is_last {
                break;
            }
        }
        self.state.lock().pipes.open.remove(&end.pipe);
    }

    /// Returns whether anyone still listens.
    async fn deliver(&self, end: &FarEnd, message: WireMessage) -> bool {
        let call = format!("globalThis[Symbol.for('truetap.deliver')]({}, {})", json!(end.pipe), json!(message));
        let mut evaluate = runtime::EvaluateParams::new(call);
        evaluate.context_id = Some(runtime::ExecutionContextId::new(end.context));
        let reply = self.connection.send(&end.session, evaluate).reply::<Remote>().await;
        reply.is_ok_and(|remote| remote.result.value == true)
    }
}

impl Pipes {
    /// Hangs up on every server, which ends its work.
    pub fn close(&mut self) {
        self.unclaimed.clear();
        self.open.clear();
    }
}
