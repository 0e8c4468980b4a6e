//! What stands between the app and its servers: mocks first, then replays, and last the network.

mod contracts;
mod marking;
mod mocks;
mod own_recording;
mod recorder;
mod replay_step;
mod replays;
mod shelf;
mod streams;
mod uniques;

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};
use truetap_driver::{Fetched, Interceptor, Overhearer, Reply, Request, Routing};
use truetap_evidence::{Failure, Reason, Served};
use truetap_recording::Known;
use truetap_sandbox::{Matched, Rules};

use self::mocks::Mock;
pub use self::mocks::{MockCall, MockCalls};
pub use self::own_recording::OwnRecording;
pub use self::recorder::Recorder;
use self::replays::Replay;
use self::streams::Outlet;
pub use self::uniques::Uniques;
use crate::Setup;
use crate::failures::Outcome;

/// How a request was answered.
#[derive(Debug, Clone, Default)]
pub(crate) struct Passage {
    pub served: Served,
    /// It never reached a server.
    pub was_kept_in: bool,
    pub note: Option<String>,
}

impl Passage {
    fn kept_in(served: Served) -> Passage {
        Passage { served, was_kept_in: true, note: None }
    }
}

#[derive(Default)]
struct State {
    rules: Rules<Arc<Mock>>,
    /// The oldest first.
    replays: Vec<Replay>,
    /// The titles of the case's actions so far.
    actions: Vec<String>,
    known: Known,
    outlets: Vec<Outlet>,
    /// By method and URL, the oldest first.
    passages: HashMap<(String, String), Vec<Passage>>,
    /// The first request that a replay had no answer to.
    miss: Option<Failure>,
    /// The first reply that contradicted its contract.
    contradiction: Option<Failure>,
    is_closed: bool,
}

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Gate {
    setup: Arc<Setup>,
    state: Arc<Mutex<State>>,
    calls: mpsc::UnboundedSender<MockCall>,
    /// Wakes the replies and messages that wait for their turn.
    progress: watch::Sender<()>,
}

impl Gate {
    pub fn new(setup: &Setup) -> (Gate, MockCalls) {
        let ((calls, receiver), progress) = (mpsc::unbounded_channel(), watch::Sender::new(()));
        (Gate { setup: Arc::new(setup.clone()), state: Arc::default(), calls, progress }, receiver)
    }

    pub fn miss(&self) -> Option<Failure> {
        self.state.lock().miss.clone()
    }

    /// Lets go of what is held. Returns what keeps the case from passing.
    pub fn close(&self) -> Option<Failure> {
        self.setup.recorder.iter().for_each(Recorder::seal);
        let mut state = self.state.lock();
        state.is_closed = true;
        self.progress.send_replace(());
        state
            .miss
            .clone()
            .or_else(|| state.replays.iter().find_map(Replay::forgotten_write))
            .or(state.contradiction.clone())
    }

    /// How each of these requests was answered. They are in the order in which they were sent.
    pub fn passages_of<'a>(&self, requests: impl DoubleEndedIterator<Item = &'a Request>) -> Vec<Passage> {
        let mut passages = self.state.lock().passages.clone();
        // The first of them may have been sent before anything stood in their way.
        let latest = |request: &Request| passages.get_mut(&(request.method.clone(), request.url.clone()))?.pop();
        let mut found: Vec<_> = requests.rev().map(latest).map(Option::unwrap_or_default).collect();
        found.reverse();
        found
    }

    /// A script's own request: from a replay if one covers it, and else by `send`.
    pub async fn exchange(
        &self,
        request: &Request,
        send: impl Future<Output = Outcome<Reply>>,
    ) -> Outcome<(Reply, Served)> {
        if let Some(cast) = self.cast(request) {
            let unreachable =
                || Failure::new(Reason::Environment, format!("the recording has no reply from {}", request.url));
            return match self.play(cast, request).await {
                Routing::Answer(reply) => Ok((reply, Served::Replayed)),
                _ => Err(unreachable().into()),
            };
        }
        let watch = self.setup.recorder.as_ref().map(|recorder| recorder.watch(request));
        let reply = send.await?;
        watch.into_iter().for_each(|watch| drop(watch.given(Fetched::Whole(reply.clone()))));
        Ok((reply, Served::Live))
    }

    fn note(&self, request: &Request, passage: Passage) {
        self.state.lock().passages.entry((request.method.clone(), request.url.clone())).or_default().push(passage);
    }

    /// What answers where no mock does, or gives a patch its reply.
    async fn source(&self, request: &Request, is_patched: bool) -> Routing {
        let cast = self.cast(request);
        let passage = cast.as_ref().map(|cast| cast.passage.clone()).unwrap_or_default();
        let is_patched = is_patched && passage.served != Served::Missed;
        self.note(request, Passage { served: if is_patched { Served::Patched } else { passage.served }, ..passage });
        match (cast, &self.setup.recorder) {
            (Some(cast), _) => self.play(cast, request).await,
            (None, Some(recorder)) if !request.is_socket() => recorder.watch(request),
            (None, _) => Routing::Pass,
        }
    }
}

/// Has `second` decide on the reply that `first` gives or lets through.
fn chain(first: Routing, second: Routing) -> Routing {
    match first {
        Routing::Pass => second,
        Routing::Answer(reply) => second.given(Fetched::Whole(reply)),
        Routing::Watch(watcher) => Routing::Watch(Box::new(|fetched| match watcher(fetched.clone()) {
            Routing::Pass => second.given(fetched),
            decided => chain(decided, second),
        })),
        decided => decided,
    }
}

#[async_trait]
impl Interceptor for Gate {
    async fn intercept(&self, request: Request) -> Routing {
        let mock = match self.state.lock().rules.route(&request) {
            Matched::Rule(mock) => Some(mock.clone()),
            Matched::Preflight(reply) => return Routing::Answer(reply),
            Matched::None => None,
        };
        let routing = match &mock {
            Some(mock) => self.mocked(mock, &request).await,
            None => self.source(&request, false).await,
        };
        match &self.setup.soundings {
            Some(soundings) => soundings.sound(request, mock.map(|mock| mock.number), routing),
            None => routing,
        }
    }

    fn overhear(&self, socket: &Request) -> Option<Overhearer> {
        self.setup.recorder.as_ref().map(|recorder| recorder.overhear(socket))
    }
}
