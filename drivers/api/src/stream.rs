//! Messages over a socket, and the pieces of a reply that keeps coming.

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Message {
    /// The server has accepted a socket, with this subprotocol or none.
    Open(String),
    Text(String),
    Binary(Vec<u8>),
    /// With a socket's status code.
    Close(u16),
}

impl Message {
    pub const NORMAL_CLOSE: Message = Message::Close(1000);

    pub fn bytes(&self) -> &[u8] {
        match self {
            Message::Text(text) => text.as_bytes(),
            Message::Binary(bytes) => bytes,
            Message::Open(_) | Message::Close(_) => &[],
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    App,
    Server,
}

/// Is told of each message between the app and a real server. It must not block.
pub type Overhearer = Box<dyn FnMut(Speaker, Message) + Send>;

/// One end of a conversation.
#[derive(Debug)]
pub struct Pipe {
    pub say: UnboundedSender<Message>,
    pub heard: UnboundedReceiver<Message>,
}

impl Pipe {
    pub fn pair() -> (Pipe, Pipe) {
        let ((one_says, other_hears), (other_says, one_hears)) = (unbounded_channel(), unbounded_channel());
        (Pipe { say: one_says, heard: one_hears }, Pipe { say: other_says, heard: other_hears })
    }
}
