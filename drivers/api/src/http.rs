//! Requests, replies, and the seam through which a case answers them.

use async_trait::async_trait;

/// Header names and values, in order. Names compare without case.
pub type Headers = Vec<(String, String)>;

/// The first value of a header.
pub fn header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Request {
    /// In capitals.
    pub method: String,
    /// Absolute, without the fragment.
    pub url: String,
    pub headers: Headers,
    pub body: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Reply {
    pub status: u16,
    pub headers: Headers,
    /// Not compressed, whatever the headers say.
    pub body: Vec<u8>,
}

/// What to do with a request that is being held.
pub enum Routing {
    /// Send it to the network untouched.
    Pass,
    /// Fail it, as a dropped connection would.
    Abort,
    Answer(Reply),
    /// Send it, and change the reply before the app sees it.
    Amend(Box<dyn FnOnce(Reply) -> Reply + Send>),
}

/// Decides the fate of each request that the app sends. It may take its time: only that request waits.
#[async_trait]
pub trait Interceptor: Send + Sync {
    async fn intercept(&self, request: Request) -> Routing;
}
