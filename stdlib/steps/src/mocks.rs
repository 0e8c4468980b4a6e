//! A case's mock rules, standing between the app and its servers.

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use truetap_driver::{Interceptor, Request, Routing};
use truetap_evidence::{Failure, MockRecord, Served};
use truetap_sandbox::{MAX_BODY_BYTES, Matched, MockReply, RequestPattern, Rules, SandboxError, request_json};
use truetap_types::{Root, Site};

use crate::failures::{Outcome, unsupported};
use crate::{Soundings, Tester};

pub type MockCalls = mpsc::UnboundedReceiver<MockCall>;

/// A request that waits for a closure of the script. Dropped, it aborts the request.
pub struct MockCall {
    /// The number that the `mock` step returned.
    pub rule: usize,
    pub request: Value,
    root: Root,
    reply: oneshot::Sender<MockReply>,
}

impl MockCall {
    pub fn answer(self, reply: &Value) -> Result<(), SandboxError> {
        let _ = self.reply.send(read_reply(&self.root, reply)?);
        Ok(())
    }
}

fn read_reply(root: &Root, reply: &Value) -> Result<MockReply, SandboxError> {
    MockReply::from_json(reply, &|path| root.read(path, MAX_BODY_BYTES as u64).map_err(|error| error.to_string()))
}

struct Answer {
    number: usize,
    fixed: Option<MockReply>,
    optional: bool,
    site: Site,
}

pub(crate) struct Mocks {
    root: Root,
    soundings: Option<Soundings>,
    rules: Mutex<Rules<Answer>>,
    calls: mpsc::UnboundedSender<MockCall>,
    /// The method and URL of each request that a rule has answered.
    served: Mutex<Vec<(String, String, Served)>>,
}

impl Mocks {
    pub fn new(root: Root, soundings: Option<Soundings>) -> (Arc<Mocks>, MockCalls) {
        let (calls, receiver) = mpsc::unbounded_channel();
        (Arc::new(Mocks { root, soundings, rules: Mutex::default(), calls, served: Mutex::default() }), receiver)
    }

    fn sound(&self, request: Request, rule: Option<usize>, routing: Routing) -> Routing {
        match &self.soundings {
            Some(soundings) => soundings.sound(request, rule, routing),
            None => routing,
        }
    }

    pub fn has_unused(&self) -> bool {
        self.rules.lock().iter().any(|rule| rule.hits == 0 && !rule.answer.optional)
    }

    pub fn records(&self) -> Vec<MockRecord> {
        let rules = self.rules.lock();
        let records = rules.iter().map(|rule| MockRecord {
            pattern: rule.pattern.to_string(),
            site: rule.answer.site.clone(),
            hits: rule.hits,
            optional: rule.answer.optional,
        });
        records.collect()
    }

    /// The method and URL of each request that never reached a server.
    pub fn mocked(&self) -> Vec<(String, String)> {
        let served = self.served.lock();
        served
            .iter()
            .filter(|it| it.2 == Served::Mocked)
            .map(|(method, url, _)| (method.clone(), url.clone()))
            .collect()
    }

    pub fn take_served(&self, request: &Request) -> Served {
        let mut served = self.served.lock();
        let place = served.iter().position(|(method, url, _)| *method == request.method && *url == request.url);
        place.map_or(Served::Live, |place| served.remove(place).2)
    }
}

#[async_trait]
impl Interceptor for Mocks {
    async fn intercept(&self, request: Request) -> Routing {
        let (rule, fixed) = match self.rules.lock().route(&request) {
            Matched::Rule(answer) => (answer.number, answer.fixed.clone()),
            Matched::Preflight(reply) => return Routing::Answer(reply),
            Matched::None => return self.sound(request, None, Routing::Pass),
        };
        let reply = match fixed {
            Some(reply) => Some(reply),
            None => {
                let (reply, replied) = oneshot::channel();
                let _ =
                    self.calls.send(MockCall { rule, request: request_json(&request), root: self.root.clone(), reply });
                replied.await.ok()
            }
        };
        let served = if reply.as_ref().is_some_and(MockReply::is_patch) { Served::Patched } else { Served::Mocked };
        self.served.lock().push((request.method.clone(), request.url.clone(), served));
        let Some(reply) = reply else { return Routing::Abort };
        if !reply.delay().is_zero() {
            tokio::time::sleep(reply.delay()).await;
        }
        let routing = reply.routing(&request);
        self.sound(request, Some(rule), routing)
    }
}

impl Tester {
    /// Adds a rule, and returns its number. `options` gives a closure's rule its `times` and `optional`.
    pub(crate) async fn mock(
        &mut self,
        pattern: &str,
        reply: Option<&Value>,
        options: &Value,
        site: &Site,
    ) -> Outcome<Value> {
        let pattern = RequestPattern::parse(pattern).map_err(Failure::script)?;
        let read = read_reply(&self.setup.root, reply.unwrap_or(options)).map_err(Failure::script)?;
        let network = self.driver.network().ok_or_else(|| unsupported("way to mock requests"))?;
        let number = self.mocks.rules.lock().iter().count();
        let (times, optional) = (read.times(), read.optional());
        self.mocks.rules.lock().add(
            pattern,
            times,
            Answer { number, fixed: reply.map(|_| read), optional, site: site.clone() },
        );
        if number == 0 {
            network.intercept(self.mocks.clone()).await?;
        }
        Ok(number.into())
    }
}
