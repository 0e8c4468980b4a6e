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
    /// What that mock answered, unless it aborted the request or patched the real reply.
    pub answer: Option<Reply>,
    /// It is a mocked write that was kept from the server.
    pub is_withheld: bool,
}

/// A body that mocks give in place of another, so that a change to a file can be tried before it is saved.
#[derive(Debug, Clone)]
pub struct StandIn {
    pub saved: Vec<u8>,
    pub draft: Vec<u8>,
}

/// Its clones share what is found.
#[derive(Debug, Clone)]
pub struct Soundings {
    sends_writes: bool,
    stand_ins: Arc<[StandIn]>,
    found: Arc<Mutex<Vec<Sounding>>>,
}

impl Soundings {
    /// With `sends_writes`, a mocked request goes to the real server even if it may change something.
    pub fn new(sends_writes: bool) -> Soundings {
        Soundings { sends_writes, stand_ins: Arc::default(), found: Arc::default() }
    }

    pub fn with_stand_ins(self, stand_ins: Arc<[StandIn]>) -> Soundings {
        Soundings { stand_ins, ..self }
    }

    /// The requests for pages and data, in the order in which they were sent.
    pub fn take(&self) -> Vec<Sounding> {
        std::mem::take(&mut self.found.lock())
    }

    pub(crate) fn may_send(&self, request: &Request) -> bool {
        self.sends_writes || request.is_safe() || truetap_recording::is_graphql_query(request)
    }

    /// Sends the request to its server as well. The app still gets what `routing` gives it.
    pub(crate) fn sound(&self, request: Request, rule: Option<usize>, mut routing: Routing) -> Routing {
        if !matches!(request.resource.as_str(), "fetch" | "xhr" | "document") {
            return routing;
        }
        let is_sent = matches!(routing, Routing::Pass | Routing::Watch(_)) || self.may_send(&request);
        let answer = if let Routing::Answer(reply) = &mut routing { Some(self.as_drafted(reply)) } else { None };
        let (found, mut so_far) = (self.found.clone(), self.found.lock());
        let place = so_far.len();
        so_far.push(Sounding { request, reply: None, rule, answer, is_withheld: !is_sent });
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

    fn as_drafted(&self, reply: &mut Reply) -> Reply {
        if let Some(StandIn { draft, .. }) = self.stand_ins.iter().find(|it| it.saved == reply.body) {
            let lengths = reply.headers.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("content-length"));
            lengths.for_each(|(_, length)| *length = draft.len().to_string());
            reply.body = draft.clone();
        }
        reply.clone()
    }
}
