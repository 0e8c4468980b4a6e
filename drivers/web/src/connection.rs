//! DevTools messages over a pair of pipes: commands out, replies and events in.

use std::collections::HashMap;
use std::sync::Arc;

use chromiumoxide_types::Command;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot};

#[derive(Debug, Clone, PartialEq)]
pub enum CallError {
    /// The browser has gone.
    Disconnected,
    /// The tab or frame that was called has gone.
    Detached,
    Rejected(String),
}

type Outcome = Result<Box<RawValue>, CallError>;

/// A command that has been sent. Dropping it only ignores the reply.
pub struct Call(oneshot::Receiver<Outcome>);

impl Call {
    /// Replies are read into the few fields that are used, since a newer browser's would not fit the generated types.
    pub async fn reply<T: DeserializeOwned>(self) -> Result<T, CallError> {
        let raw = self.0.await.map_err(|_| CallError::Disconnected)??;
        serde_json::from_str(raw.get()).map_err(|error| CallError::Rejected(format!("unreadable reply: {error}")))
    }

    pub async fn done(self) -> Result<(), CallError> {
        self.0.await.map_err(|_| CallError::Disconnected)?.map(drop)
    }
}

/// An event from the browser.
pub struct Notification<'a> {
    /// Empty for the browser's own events.
    pub session: &'a str,
    pub method: &'a str,
    params: &'a RawValue,
}

impl<'a> Notification<'a> {
    pub fn params<T: Deserialize<'a>>(&self) -> Option<T> {
        serde_json::from_str(self.params.get()).ok()
    }
}

/// Takes each event before any later reply is delivered, so it must not block.
pub trait Listener: Send + Sync {
    fn notify(&self, event: &Notification);
    fn disconnected(&self);
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u64>,
    method: Option<&'a str>,
    session_id: Option<&'a str>,
    params: Option<&'a RawValue>,
    result: Option<&'a RawValue>,
    error: Option<Rejection>,
}

#[derive(Deserialize)]
struct Rejection {
    code: i64,
    message: String,
}

const SESSION_NOT_FOUND: i64 = -32001;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outgoing<'a, P> {
    id: u64,
    method: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    session_id: &'a str,
    params: P,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    open: HashMap<u64, (String, oneshot::Sender<Outcome>)>,
    disconnected: bool,
}

pub struct Connection {
    outbox: mpsc::UnboundedSender<Vec<u8>>,
    calls: Mutex<Calls>,
}

impl Connection {
    pub fn new(mut commands: pipe::Sender) -> Arc<Connection> {
        let (outbox, mut queued) = mpsc::unbounded_channel::<Vec<u8>>();
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while queued.recv_many(&mut batch, 64).await > 0 && commands.write_all(&batch.concat()).await.is_ok() {
                batch.clear();
            }
        });
        Arc::new(Connection { outbox, calls: Mutex::default() })
    }

    /// Sends at once, so that several commands can be on their way together.
    pub fn send<C: Command>(&self, session: &str, command: C) -> Call {
        self.send_raw(session, &command.identifier(), command)
    }

    /// For the few commands that the generated types can't express.
    pub fn send_raw(&self, session: &str, method: &str, params: impl Serialize) -> Call {
        let (sender, receiver) = oneshot::channel();
        let mut calls = self.calls.lock();
        calls.last_id += 1;
        let id = calls.last_id;
        if let (false, Ok(mut message)) =
            (calls.disconnected, serde_json::to_vec(&Outgoing { id, method, session_id: session, params }))
        {
            message.push(0);
            calls.open.insert(id, (session.to_owned(), sender));
            let _ = self.outbox.send(message);
        }
        Call(receiver)
    }

    pub fn is_open(&self) -> bool {
        !self.calls.lock().disconnected
    }

    /// The browser never answers calls to a session that has detached.
    pub fn abandon(&self, session: &str) {
        for (_, (_, caller)) in self.calls.lock().open.extract_if(|_, (owner, _)| owner == session) {
            let _ = caller.send(Err(CallError::Detached));
        }
    }

    /// Delivers replies and events until the browser has gone.
    pub async fn read(self: Arc<Self>, messages: pipe::Receiver, listener: Arc<dyn Listener>) {
        let mut messages = BufReader::with_capacity(1 << 16, messages).split(0);
        while let Ok(Some(message)) = messages.next_segment().await {
            if let Ok(message) = serde_json::from_slice(&message) {
                self.deliver(message, listener.as_ref());
            }
        }
        *self.calls.lock() = Calls { disconnected: true, ..Calls::default() };
        listener.disconnected();
    }

    fn deliver(&self, message: Incoming, listener: &dyn Listener) {
        if let (Some(method), Some(params)) = (message.method, message.params) {
            return listener.notify(&Notification { session: message.session_id.unwrap_or_default(), method, params });
        }
        let Some((_, caller)) = message.id.and_then(|id| self.calls.lock().open.remove(&id)) else { return };
        let _ = caller.send(match (message.result, message.error) {
            (Some(result), _) => Ok(result.to_owned()),
            (None, Some(error)) if error.code != SESSION_NOT_FOUND => Err(CallError::Rejected(error.message)),
            (None, _) => Err(CallError::Detached),
        });
    }
}
