//! Requests, replies, and the seam through which a case answers them.

use async_trait::async_trait;

use crate::{Overhearer, Pipe};

/// Header names and values, in order. Names compare without case.
pub type Headers = Vec<(String, String)>;

/// The first value of a header.
pub fn header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Request {
    /// In capitals. It is [`Request::SOCKET`] for the opening of a WebSocket.
    pub method: String,
    /// Absolute, without the fragment.
    pub url: String,
    pub headers: Headers,
    pub body: Vec<u8>,
    /// `document`, `script`, `image`, `ping` and the like, if the device knows.
    pub resource: String,
}

impl Request {
    pub const SOCKET: &str = "WS";

    pub fn socket(url: String) -> Request {
        Request { method: Request::SOCKET.to_owned(), url, resource: "websocket".to_owned(), ..Request::default() }
    }

    pub fn is_socket(&self) -> bool {
        self.method == Request::SOCKET
    }

    /// Whether its method says that it changes nothing.
    pub fn is_safe(&self) -> bool {
        matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS" | Request::SOCKET)
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Reply {
    pub status: u16,
    pub headers: Headers,
    /// Not compressed, whatever the headers say.
    pub body: Vec<u8>,
}

/// What the network made of a request.
#[derive(Debug, Clone, PartialEq)]
pub enum Fetched {
    Whole(Reply),
    /// The head of a reply whose body may never end, such as server-sent events.
    Flowing(Reply),
    Failed(String),
}

/// What to do with a request that is being held.
pub enum Routing {
    /// Send it to the network untouched.
    Pass,
    /// Fail it, as a dropped connection would.
    Abort,
    Answer(Reply),
    /// Send it, and decide again before the app sees what came. The function is dropped if the app gives up first.
    Watch(Box<dyn FnOnce(Fetched) -> Routing + Send>),
    /// As `Pass`, for a flowing reply, whose pieces are told as they come.
    Overhear(Overhearer),
    /// Be the server of a socket, or of a reply with this head whose body is the pipe's messages.
    Stream(Reply, Pipe),
}

impl Routing {
    /// What remains to be done once the reply has come.
    pub fn given(self, fetched: Fetched) -> Routing {
        match self {
            Routing::Watch(watcher) => watcher(fetched),
            decided => decided,
        }
    }

    /// Sends it, and changes a whole reply before the app sees it.
    pub fn amend(change: impl FnOnce(Reply) -> Reply + Send + 'static) -> Routing {
        Routing::Watch(Box::new(|fetched| match fetched {
            Fetched::Whole(reply) => Routing::Answer(change(reply)),
            Fetched::Flowing(_) | Fetched::Failed(_) => Routing::Pass,
        }))
    }
}

/// Decides the fate of each request that the app sends. It may take its time: only that request waits.
#[async_trait]
pub trait Interceptor: Send + Sync {
    async fn intercept(&self, request: Request) -> Routing;

    /// Is asked as a socket to a real server opens.
    fn overhear(&self, _socket: &Request) -> Option<Overhearer> {
        None
    }
}
