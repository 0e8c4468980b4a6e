//! What real servers say to a case's requests, mocked ones too, for bringing its mocks up to date.

use std::sync::Arc;

use parking_lot::Mutex;
use truetap_driver::{Fetched, Reply, Request, Routing};

#[derive(Debug, Clone)]
pub struct Sounding {
    pub request: Request,
    /// The real server's. It is missing if none came, or if a mocked write was kept from the server.
    pub reply: Option<Reply>,
    /// The place, among the case's mocks, of the one that answered.
    pub rule: Option<usize>,
}

/// Its clones share what is found.
#[derive(Debug, Clone)]
pub struct Soundings {
    sends_writes: bool,
    found: Arc<Mutex<Vec<Sounding>>>,
}

impl Soundings {
    /// With `sends_writes`, a mocked request goes to the real server even if it may change something.
    pub fn new(sends_writes: bool) -> Soundings {
        Soundings { sends_writes, found: Arc::default() }
    }

    /// The requests for pages and data, in the order in which they were sent.
    pub fn take(&self) -> Vec<Sounding> {
        std::mem::take(&mut self.found.lock())
    }

    /// Sends the request to its server as well. The app still gets what `routing` gives it.
    pub(crate) fn sound(&self, request: Request, rule: Option<usize>, routing: Routing) -> Routing {
        if !matches!(request.resource.as_str(), "fetch" | "xhr" | "document") {
            return routing;
        }
        let is_sent = matches!(routing, Routing::Pass | Routing::Watch(_)) || request.is_safe() || self.sends_writes;
        let (found, mut so_far) = (self.found.clone(), self.found.lock());
        let place = so_far.len();
        so_far.push(Sounding { request, reply: None, rule });
        match is_sent {
            false => routing,
            true => Routing::Watch(Box::new(move |fetched| {
                if let (Fetched::Whole(reply), Some(sounding)) = (&fetched, found.lock().get_mut(place)) {
                    sounding.reply = Some(reply.clone());
                }
                routing.given(fetched)
            })),
        }
    }
}
