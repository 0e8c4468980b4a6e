//! A case's mock rules.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use truetap_driver::{Request, Routing};
use truetap_evidence::{Failure, MockRecord, Served};
use truetap_sandbox::{MAX_BODY_BYTES, MockReply, RequestPattern, request_json};
use truetap_types::{Root, Site, shortened};

use super::contracts::Contract;
use super::{Gate, Passage, State, chain};
use crate::Tester;
use crate::failures::{Outcome, Stop, unsupported};

pub type MockCalls = mpsc::UnboundedReceiver<MockCall>;

/// A request, or a socket's message, that waits for a closure of the script. Dropped, it aborts the request.
pub struct MockCall {
    /// The number that the `mock` step returned.
    pub rule: usize,
    pub request: Value,
    root: Root,
    is_for_socket: bool,
    reply: oneshot::Sender<Answer>,
}

impl MockCall {
    pub fn answer(self, reply: &Value) -> Result<(), String> {
        let _ = self.reply.send(Answer::read(&self.root, reply, self.is_for_socket)?);
        Ok(())
    }
}

#[derive(Clone)]
pub(super) struct Answer {
    pub reply: MockReply,
    contract: Option<Contract>,
}

impl Answer {
    fn read(root: &Root, reply: &Value, is_for_socket: bool) -> Result<Answer, String> {
        let read_file = |path: &str| root.read(path, MAX_BODY_BYTES as u64).map_err(|error| error.to_string());
        let read = if is_for_socket { MockReply::for_socket(reply) } else { MockReply::from_json(reply, &read_file) };
        let reply = read.map_err(|error| error.to_string())?;
        Ok(Answer { contract: reply.contract().map(|name| Contract::load(root, name)).transpose()?, reply })
    }
}

pub(super) struct Mock {
    pub number: usize,
    /// For a closure, the rule's options.
    given: Answer,
    pub is_closure: bool,
    site: Site,
}

impl Gate {
    pub fn has_unused_mock(&self) -> bool {
        self.state.lock().rules.iter().any(|rule| rule.hits == 0 && !rule.answer.given.reply.optional())
    }

    pub fn mock_records<'a>(&self, requests: impl Iterator<Item = &'a Request> + Clone) -> Vec<MockRecord> {
        let state = self.state.lock();
        let records = state.rules.iter().map(|rule| {
            let nearest = (rule.hits == 0).then(|| rule.pattern.nearest(requests.clone())).flatten();
            let named = |request: &Request| {
                let aside = match rule.pattern.matches(&request.method, &request.url) {
                    true => ", which came before the rule or went to a newer one",
                    false => "",
                };
                format!("{} {}{aside}", request.method, shortened(&request.url, 300))
            };
            MockRecord {
                pattern: rule.pattern.to_string(),
                site: rule.answer.site.clone(),
                hits: rule.hits,
                optional: rule.answer.given.reply.optional(),
                nearest: nearest.map(named),
            }
        });
        records.collect()
    }

    /// `None` if the closure has failed.
    pub(super) async fn call(&self, mock: &Mock, request: &Request) -> Option<Answer> {
        let ((reply, replied), root) = (oneshot::channel(), self.setup.root.clone());
        let is_for_socket = request.is_socket();
        let _ =
            self.calls.send(MockCall { rule: mock.number, request: request_json(request), root, is_for_socket, reply });
        replied.await.ok()
    }

    pub(super) async fn mocked(&self, mock: &Arc<Mock>, request: &Request) -> Routing {
        let answer = match mock.is_closure && !request.is_socket() {
            true => self.call(mock, request).await,
            false => Some(mock.given.clone()),
        };
        if !answer.as_ref().is_some_and(|answer| answer.reply.is_patch()) {
            self.note(request, Passage::kept_in(Served::Mocked));
            self.note_answered(request);
        }
        let Some(Answer { reply, contract }) = answer else { return Routing::Abort };
        if !reply.delay().is_zero() {
            tokio::time::sleep(reply.delay()).await;
        }
        let mut routing = reply.routing(request);
        if let (Some(feed), Routing::Answer(head)) = (reply.feed(), &routing) {
            return Routing::Stream(head.clone(), self.feed(mock.clone(), request, feed.clone()));
        }
        if reply.is_patch() {
            routing = chain(self.source(request, true).await, routing);
        }
        let Some(contract) = contract.or(mock.given.contract.clone()) else { return routing };
        let (gate, request, site) = (self.clone(), request.clone(), mock.site.clone());
        let check = Routing::amend(move |reply| {
            let objection = contract.objection(&request, &reply, gate.setup.origin().as_deref());
            let State { contradiction, passages, .. } = &mut *gate.state.lock();
            match objection {
                Ok(failure) => *contradiction = contradiction.take().or(failure.map(|it| it.at(&site))),
                Err(why) => {
                    let passage = passages.get_mut(&(request.method, request.url)).and_then(|all| all.last_mut());
                    passage.into_iter().for_each(|passage| passage.note = Some(why.clone()));
                }
            }
            reply
        });
        chain(routing, check)
    }
}

impl Tester {
    /// Adds a rule, and returns its number. `options` stands in for the reply of a closure.
    pub(crate) async fn mock(
        &mut self,
        pattern: &str,
        reply: Option<&Value>,
        options: &Value,
        site: &Site,
    ) -> Outcome<Value> {
        let pattern = RequestPattern::parse(pattern).map_err(Failure::script)?;
        let (root, map, is_for_sockets) =
            (self.setup.root.clone(), reply.unwrap_or(options).clone(), pattern.is_for_sockets());
        let given =
            super::shelf::apart(move || Answer::read(&root, &map, is_for_sockets)).await.map_err(Failure::script)?;
        // What a closure will answer is not known beforehand.
        self.stand_in_the_way(is_for_sockets || given.reply.feed().is_some() || reply.is_none()).await?;
        let mut state = self.gate.state.lock();
        let (number, times) = (state.rules.iter().count(), given.reply.times());
        state.rules.add(
            pattern,
            times,
            Arc::new(Mock { number, given, is_closure: reply.is_none(), site: site.clone() }),
        );
        Ok(number.into())
    }

    /// Until this is called, requests go their way and cost nothing.
    pub(crate) async fn stand_in_the_way(&mut self, of_streams: bool) -> Outcome<()> {
        let network = self.driver.network().ok_or_else(|| unsupported("way to mock requests"))?;
        if !std::mem::replace(&mut self.intercepts, true) {
            network.intercept(Arc::new(self.gate.clone())).await?;
        }
        match of_streams {
            true => network.intercept_streams().await.map_err(Stop::from),
            false => Ok(()),
        }
    }
}
