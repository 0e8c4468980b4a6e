//! Answering requests from the recordings that a case replays.

use truetap_driver::{Request, Routing};
use truetap_evidence::{Failure, Reason, ReplayRecord, Served};
use truetap_recording::{Answer, Miss, Outcome, Player};
use truetap_sandbox::{RequestPattern, preflight_method, preflight_reply};
use truetap_types::Site;

use super::{Gate, Passage, State};

pub(super) struct Replay {
    pub file: String,
    pub player: Player,
    pub limit: Option<RequestPattern>,
    /// It is not there for its start state alone.
    pub answers: bool,
    /// What it has no answer to goes to the network.
    pub falls_through: bool,
    pub is_own_make: bool,
    /// That of the latest action, which is the likeliest cause of a miss.
    pub site: Site,
    pub hits: u32,
}

/// What the replays have made of a request.
pub(super) struct Cast {
    pub passage: Passage,
    /// The place of the replay, and its answer.
    part: Option<(usize, Answer)>,
}

impl Replay {
    /// Another tool has recorded the page, and not what the script itself sends.
    fn covers(&self, method: &str, request: &Request) -> bool {
        let is_named = |limit: &RequestPattern| {
            limit.matches(method, &request.url)
                || (request.is_socket() && limit.matches("GET", &request.url.replacen("ws", "http", 1)))
        };
        self.answers && self.limit.as_ref().is_none_or(is_named) && (self.is_own_make || request.resource != "http")
    }

    pub fn forgotten_write(&self) -> Option<Failure> {
        let (write, step) = self.player.forgotten_write().filter(|_| self.answers && !self.falls_through)?;
        let failure =
            Failure::new(Reason::ReplayMiss, format!("in {}, {step} sends {write}, which was never sent", self.file));
        Some(failure.help("if the change is meant, record the case again with --record-har").at(&self.site))
    }

    pub fn failure(&self, miss: &Miss) -> Failure {
        let help = match self.is_own_make {
            true => {
                "if the change is meant, record the case again with --record-har; if the value is noise, name its field in replay's `ignore`"
            }
            false => {
                "record it again, or give replay a `url` that leaves it out, a field to `ignore`, or `miss: \"network\"`"
            }
        };
        Failure::new(Reason::ReplayMiss, format!("{} has no answer to {miss}", self.file)).help(help).at(&self.site)
    }
}

impl Gate {
    pub fn replay_records(&self) -> Vec<ReplayRecord> {
        self.state.lock().replays.iter().map(|it| ReplayRecord { file: it.file.clone(), hits: it.hits }).collect()
    }

    /// A mock has answered it.
    pub(super) fn note_answered(&self, request: &Request) {
        let State { replays, known, .. } = &mut *self.state.lock();
        replays.iter_mut().for_each(|replay| replay.player.note_answered(request, known));
        self.progress.send_replace(());
    }

    /// `None` if it is for the network.
    pub(super) fn cast(&self, request: &Request) -> Option<Cast> {
        let State { replays, known, miss: first_miss, is_closed, .. } = &mut *self.state.lock();
        let asked_about = preflight_method(request);
        let mut missed = None;
        for (place, replay) in replays.iter_mut().enumerate().rev() {
            // A calibration asks real servers, but keeps writes from them.
            let is_sounded = self.setup.soundings.as_ref().is_some_and(|soundings| soundings.may_send(request));
            if is_sounded || !replay.covers(asked_about.unwrap_or(&request.method), request) {
                replay.player.note_answered(request, known);
                continue;
            }
            let answer = match asked_about {
                Some(_) => return Some(Cast { passage: Passage::kept_in(Served::Replayed), part: None }),
                None => replay.player.answer(request, known),
            };
            match answer {
                Ok(answer) => {
                    replay.hits += 1;
                    self.progress.send_replace(());
                    let note = replay
                        .player
                        .entry(&answer)
                        .lacks_reply_body
                        .then(|| format!("{} has no body for it", replay.file));
                    return Some(Cast {
                        passage: Passage { note, ..Passage::kept_in(Served::Replayed) },
                        part: Some((place, answer)),
                    });
                }
                Err(miss) if !replay.falls_through => missed = missed.or_else(|| Some((replay.failure(&miss), miss))),
                Err(_) => replay.player.note_answered(request, known),
            }
        }
        let (failure, miss) = missed?;
        // The browser sends these when it likes, and the page never sees their replies.
        let is_excused = matches!(request.resource.as_str(), "ping" | "prefetch" | "cspviolationreport")
            || request.url.ends_with("/favicon.ico")
            || self.setup.ignores(&request.method, &request.url);
        if !is_excused && !*is_closed {
            first_miss.get_or_insert(failure);
        }
        let note = miss.to_string().split_once('\n').map(|(_, why)| why.to_owned());
        Some(Cast { passage: Passage { note, ..Passage::kept_in(Served::Missed) }, part: None })
    }

    /// A reply that came during a later step, as a long poll's does, waits for that step.
    pub(super) async fn play(&self, cast: Cast, request: &Request) -> Routing {
        let Some((place, answer)) = cast.part else {
            return if cast.passage.served == Served::Missed {
                Routing::Abort
            } else {
                Routing::Answer(preflight_reply(request))
            };
        };
        let mut progress = self.progress.subscribe();
        loop {
            if let Some(routing) = self.routing_if_due(place, &answer, request) {
                return routing;
            }
            let _ = progress.changed().await;
        }
    }

    fn routing_if_due(&self, place: usize, answer: &Answer, request: &Request) -> Option<Routing> {
        let state = self.state.lock();
        let Replay { player, is_own_make, .. } = &state.replays[place];
        let entry = player.entry(answer);
        // The script waits for its own request, and takes no step meanwhile.
        let can_wait = *is_own_make && !state.is_closed && request.resource != "http";
        let came_later = entry.ended_in > entry.step.max(player.step());
        if can_wait && (came_later || entry.outcome == Outcome::Unanswered) {
            return None;
        }
        let (reply, is_stream) = (player.reply(answer, request, &state.known), player.is_streamed(answer));
        drop(state);
        Some(match reply {
            Some(head) if is_stream => Routing::Stream(head, self.converse(place, answer, request)),
            Some(reply) => Routing::Answer(reply),
            None => Routing::Abort,
        })
    }
}
