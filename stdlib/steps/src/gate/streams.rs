//! Being the server of sockets and event streams, for a mock or a replay.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;
use tokio::time::{Instant, sleep_until};
use truetap_driver::{Message, Pipe, Request, header};
use truetap_evidence::{Failure, Reason};
use truetap_recording::{Answer, Conversation, Cue};
use truetap_sandbox::{Feed, RequestPattern, socket_message, stream_event};

use super::mocks::Mock;
use super::{Gate, State};
use crate::Tester;
use crate::failures::{Outcome, listed, seconds};

/// An open stream, into which `emit` can speak.
pub(super) struct Outlet {
    request: Request,
    say: UnboundedSender<Message>,
}

/// Messages that wait for their time.
#[derive(Default)]
struct Queue(VecDeque<(Instant, Message)>);

impl Queue {
    fn push(&mut self, message: Message, pause: Duration) {
        let after = self.0.back().map_or(Instant::now(), |(last, _)| *last.max(&Instant::now()));
        self.0.push_back((after + pause, message));
    }

    fn extend(&mut self, feed: Feed, delay: Duration) {
        let pauses = std::iter::once(delay).chain(std::iter::repeat(feed.interval));
        let messages = feed.messages.into_iter().chain(feed.closes.then_some(Message::NORMAL_CLOSE));
        messages.zip(pauses).for_each(|(message, pause)| self.push(message, pause));
    }

    /// Waits for ever while it is empty. Nothing is lost if the wait is given up.
    async fn next(&mut self) -> Message {
        match self.0.front() {
            Some((due, _)) if *due > Instant::now() => sleep_until(*due).await,
            Some(_) => {}
            None => std::future::pending().await,
        }
        self.0.pop_front().map_or(Message::NORMAL_CLOSE, |(_, message)| message)
    }
}

impl Gate {
    /// The server's end, and the app's. A socket is accepted with the subprotocol.
    fn open_pipe(&self, request: &Request, protocol: &str) -> (Pipe, Pipe) {
        let (server, app) = Pipe::pair();
        if request.is_socket() {
            let _ = server.say.send(Message::Open(protocol.to_owned()));
        }
        self.state.lock().outlets.push(Outlet { request: request.clone(), say: server.say.clone() });
        (server, app)
    }

    fn hang_up(&self, say: &UnboundedSender<Message>) {
        self.state.lock().outlets.retain(|outlet| !outlet.say.same_channel(say));
    }

    pub(super) fn feed(&self, mock: Arc<Mock>, request: &Request, feed: Feed) -> Pipe {
        let offered = header(&request.headers, "sec-websocket-protocol").unwrap_or_default();
        let (Pipe { say, mut heard }, app) = self.open_pipe(request, offered.split(',').next().unwrap_or_default());
        let (gate, request, mut queue) = (self.clone(), request.clone(), Queue::default());
        queue.extend(feed, Duration::ZERO);
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    message = queue.next() => drop(say.send(message)),
                    message = heard.recv() => {
                        let Some(message) = message else { break };
                        let sent = Request { body: message.bytes().to_vec(), ..request.clone() };
                        if mock.is_closure && let Some(answer) = gate.call(&mock, &sent).await {
                            let dropped = Feed { closes: true, ..Feed::default() };
                            queue.extend(answer.reply.feed().cloned().unwrap_or(dropped), answer.reply.delay());
                        }
                    }
                }
            }
            gate.hang_up(&say);
        });
        app
    }

    pub(super) fn converse(&self, place: usize, answer: &Answer, request: &Request) -> Pipe {
        let (mut conversation, protocol) = {
            let state = self.state.lock();
            let player = &state.replays[place].player;
            let head = player.entry(answer).reply().and_then(|head| header(&head.headers, "sec-websocket-protocol"));
            (Conversation::new(player, answer), head.unwrap_or_default().to_owned())
        };
        let (Pipe { say, mut heard }, app) = self.open_pipe(request, &protocol);
        let (gate, mut progress, mut queue) = (self.clone(), self.progress.subscribe(), Queue::default());
        tokio::spawn(async move {
            loop {
                gate.cue(place, &mut conversation, &mut queue);
                tokio::select! {
                    message = queue.next() => drop(say.send(message)),
                    _ = progress.changed() => {}
                    message = heard.recv() => match message {
                        Some(message) => gate.hear(place, &mut conversation, &message),
                        None => break,
                    },
                }
            }
            gate.hang_up(&say);
        });
        app
    }

    fn cue(&self, place: usize, conversation: &mut Conversation, queue: &mut Queue) {
        let State { replays, known, .. } = &mut *self.state.lock();
        while let Cue::Say(message, pause) = conversation.cue(&mut replays[place].player, known) {
            queue.push(message, pause);
        }
    }

    fn hear(&self, place: usize, conversation: &mut Conversation, message: &Message) {
        let State { replays, known, miss, .. } = &mut *self.state.lock();
        if let Err(missed) = conversation.hear(&mut replays[place].player, message, known) {
            miss.get_or_insert(replays[place].failure(&missed));
        }
    }

    /// Returns whether any stream has taken it.
    fn emit(&self, pattern: &RequestPattern, message: &Value) -> bool {
        let state = self.state.lock();
        let named = state.outlets.iter().filter(|outlet| pattern.matches(&outlet.request.method, &outlet.request.url));
        let worded =
            |outlet: &Outlet| if outlet.request.is_socket() { socket_message(message) } else { stream_event(message) };
        named.filter(|outlet| outlet.say.send(worded(outlet)).is_ok()).count() > 0
    }
}

impl Tester {
    /// Waits for a mocked or replayed stream to be open, and has its server say something.
    pub(crate) async fn emit(&mut self, written: &str, message: &Value) -> Outcome<()> {
        let pattern = RequestPattern::parse(written).map_err(Failure::script)?;
        self.settle_briefly().await?;
        while !self.gate.emit(&pattern, message) {
            if !self.pause().await {
                let state = self.gate.state.lock();
                let open: Vec<_> =
                    state.outlets.iter().map(|it| format!("{} {}", it.request.method, it.request.url)).collect();
                let message = format!(
                    "after {} no mocked stream that matches {written:?} was open",
                    seconds(self.current.timeout)
                );
                let help = match open.is_empty() {
                    true => "mock the socket or the events before the page opens them".to_owned(),
                    false => format!("these are open:{}", listed(&open)),
                };
                return Err(Failure::new(Reason::TargetMissing, message).help(help).into());
            }
        }
        self.last.quiet_at = None;
        Ok(())
    }
}
