//! What a case's steps do for a recording, and the step that begins a replay.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use truetap_driver::{Fetched, Gesture, Pending, Profile, Reply, Request, Routing, State as ElementState};
use truetap_evidence::{Failure, Reason, Served};
use truetap_recording::{Player, Recording, Staging, Start, Tape};
use truetap_sandbox::RequestPattern;
use truetap_types::{Action, ReplayCall, Site, Step};

use super::replays::Replay;
use super::shelf::{self, apart};
use super::{Gate, State};
use crate::Tester;
use crate::failures::{Outcome, Stop};

/// How long an action waits for what the last one set off, so that each request falls to the step that caused it.
const STEP_PATIENCE: Duration = Duration::from_millis(500);

/// How a recording knows an action: by what it does, and not by what it types. Other steps send nothing.
fn title_of(step: &Step) -> Option<String> {
    use Action::*;
    let kind = &step.kind;
    Some(match &step.action {
        Fill { target, .. } | Choose { target, .. } | Upload { target, .. } => format!("{kind}({target})"),
        FillForm(fields) => {
            format!("{kind}({})", fields.iter().map(|(label, _)| format!("{label:?}")).collect::<Vec<_>>().join(", "))
        }
        Http(call) => format!("{kind}({:?}, {:?})", call.method, call.address),
        TypeText(_) | Js(_) | Emit { .. } => format!("{kind}(…)"),
        Open { .. }
        | Back
        | Reload
        | Resize(_)
        | CloseTab
        | Touch { .. }
        | Drag { .. }
        | Press(_)
        | Tick { .. }
        | Swipe { .. }
        | ScrollTo(_)
        | Wait { .. } => step.title.clone(),
        _ => return None,
    })
}

fn texts_in(value: Value, texts: &mut Vec<String>) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Number(number) => texts.push(number.to_string()),
        Value::Array(items) => items.into_iter().for_each(|item| texts_in(item, texts)),
        Value::Object(members) => members.into_iter().for_each(|(_, member)| texts_in(member, texts)),
        Value::Null | Value::Bool(_) => {}
    }
}

impl Gate {
    /// Whether requests are being tied to steps.
    pub fn follows_steps(&self) -> bool {
        self.setup.recorder.is_some() || self.state.lock().replays.iter().any(|replay| replay.is_own_make)
    }

    pub fn is_replaying(&self) -> bool {
        !self.state.lock().replays.is_empty()
    }

    fn begin_action(&self, title: String, action: &Action) {
        let State { replays, actions, known, .. } = &mut *self.state.lock();
        known.secrets = self.setup.secrets.named();
        texts_in(serde_json::to_value(action).unwrap_or_default(), &mut known.typed);
        replays.iter_mut().for_each(|replay| replay.player.advance(&title));
        self.setup.recorder.iter().for_each(|it| it.with_tape(|tape| tape.making.steps.push(title.clone())));
        actions.push(title);
        self.progress.send_replace(());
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
}

impl Tester {
    /// Before the first step.
    pub(crate) async fn open_gate(&mut self) -> Outcome<()> {
        if let Some(recorder) = self.setup.recorder.clone() {
            let seed = RandomState::new().hash_one(()) as u32;
            let making = self.setup.own_recording.clone().unwrap_or_default().making(self.setup.origin());
            recorder.begin(Tape::new(making, Start::new(self.profile.viewport, seed)));
            self.browser()?.seed_random(seed).await?;
        }
        match self.setup.recorder.is_some() || self.setup.soundings.is_some() {
            true => self.stand_in_the_way(false).await,
            false => Ok(()),
        }
    }

    /// After the last step, and before the device closes.
    pub(crate) fn close_gate(&mut self) {
        if let Some(recorder) = &self.setup.recorder {
            recorder.with_tape(|tape| tape.start.uniques = self.uniques.made());
            let mut known = self.gate.state.lock().known.clone();
            known.secrets = self.setup.secrets.named();
            recorder.learn(known);
        }
        self.gate.close().into_iter().for_each(|doubt| self.log.doubt(doubt));
        self.log.replays = self.gate.replay_records();
    }

    pub(crate) async fn mark_step(&mut self, step: &Step) -> Outcome<()> {
        let Some(title) = title_of(step) else { return Ok(()) };
        if self.gate.follows_steps() && self.log.steps.len() > 1 {
            self.let_requests_end(STEP_PATIENCE).await?;
        }
        self.gate.begin_action(self.setup.secrets.mask(&title), &step.action);
        Ok(())
    }

    pub(crate) fn note_password_in(&self, gesture: &Gesture) {
        let (field, text) = match gesture {
            Gesture::Replace { field, text } => (self.screen.get(*field), text),
            Gesture::Type(text) => {
                (self.screen.elements().find(|it| it.is(ElementState::FOCUSED | ElementState::PASSWORD)), text)
            }
            _ => return,
        };
        if field.is_some_and(|field| field.is(ElementState::PASSWORD)) {
            self.gate.state.lock().known.note_password(text);
        }
    }

    async fn let_requests_end(&mut self, patience: Duration) -> Outcome<()> {
        let (began, allowed) = (std::time::Instant::now(), self.current.deadline);
        self.current.deadline = allowed.min(began + patience);
        let settled = self.settle(patience, |work| *work != Pending::Transition).await;
        // A picture may call for another, as a style sheet does for a font.
        while settled.is_ok() && self.traffic.is_fetching_looks() && self.pause().await {}
        (self.current.deadline, self.current.pauses) = (allowed + began.elapsed(), 0);
        settled.map(drop)
    }

    /// The hooks have run, and the test's own steps are next.
    pub async fn end_hooks(&mut self) -> Result<(), Box<Failure>> {
        self.setup.recorder.iter().for_each(|it| it.with_tape(|tape| tape.making.hook_steps = tape.making.steps.len()));
        self.begin_interval();
        self.record_start(false).await.map_err(|stop| stop.0)
    }

    async fn record_start(&mut self, is_at_replay: bool) -> Outcome<()> {
        let Some(recorder) = self.setup.recorder.clone().filter(|it| it.wants_start(is_at_replay)) else {
            return Ok(());
        };
        self.let_requests_end(STEP_PATIENCE).await?;
        let belongings = self.browser()?.belongings().await?;
        recorder.with_tape(|tape| tape.start.belongings = belongings);
        Ok(())
    }

    /// Whether the run replays each case that doesn't say so itself.
    pub fn replays_by_default(&self) -> bool {
        self.setup.replays
    }

    /// Whether the hooks must run as they would the first time, with no login reused.
    pub fn needs_whole_hooks(&self) -> bool {
        self.gate.follows_steps()
    }

    /// Begins a replay that the test will ask for, if its recording has the hooks' requests as well.
    pub async fn replay_hooks(&mut self, call: &ReplayCall, site: &Site) -> Result<(), Box<Failure>> {
        let begun = async {
            let Some((file, recording)) = self.recording_for(call).await?.filter(|_| call.network) else {
                return Ok(());
            };
            let own = self.setup.own_recording.clone().unwrap_or_default();
            match &recording.making {
                Some(it) if it.hook_steps > 0 && (&it.account, &it.region) == (&own.account, &own.region) => {
                    self.begin_replay(file, recording.clone(), call, site).await.map(drop)
                }
                _ => Ok(()),
            }
        };
        begun.await.map_err(|Stop(failure)| failure.at(site).into())
    }

    pub(crate) async fn replay(&mut self, call: &ReplayCall, site: &Site) -> Outcome<()> {
        let Some((file, recording)) = self.recording_for(call).await? else {
            self.step().message = Some("real servers answer in this run".to_owned());
            return self.record_start(true).await;
        };
        if self.setup.recorder.is_some() {
            self.step().message = Some(format!("{file} is not this case's, so it is replayed and kept as it is"));
        }
        let (start, place) = self.begin_replay(file, recording, call, site).await?;
        let Some(start) = start.filter(|_| call.cookies || call.storage) else { return Ok(()) };
        let mut belongings = {
            let State { replays, known, .. } = &mut *self.gate.state.lock();
            replays[place].player.belongings(&start, known)
        };
        belongings.cookies.retain(|_| call.cookies);
        belongings.local_storage.retain(|_, _| call.storage);
        belongings.session_storage.retain(|_, _| call.storage);
        Ok(self.browser()?.add_belongings(&belongings).await?)
    }

    /// `None` if this run is to record it, or to ask real servers.
    async fn recording_for(&self, call: &ReplayCall) -> Outcome<Option<(String, Arc<Recording>)>> {
        let (setup, named) = (self.gate.setup.clone(), call.file.clone());
        let found = apart(move || {
            let (root, own) = (&setup.root, setup.own_recording.as_ref());
            if setup.soundings.is_some() || (setup.recorder.is_some() && named.is_none()) {
                return Ok(None);
            }
            let unnamed = || Failure::script("here there is no case whose recording could be meant; name a file");
            let file = named.clone().or_else(|| Some(own?.path(root))).ok_or_else(unnamed)?;
            let is_absent = !root.resolve(&file).map_err(Failure::script)?.exists();
            let loaded = shelf::recording(root, &file);
            let is_own = is_absent || loaded.as_ref().is_ok_and(|it| own.is_some_and(|own| own.is(it)));
            let help = "record it with `truetap run --record-har`";
            match loaded {
                _ if is_own && setup.recorder.as_ref().is_some_and(|recorder| recorder.aim_at(&file)) => Ok(None),
                Ok(recording) => {
                    recording.prepare();
                    Ok(Some((file, recording)))
                }
                Err(_) if is_absent && named.is_none() => Err(Box::new(
                    Failure::new(Reason::Precondition, format!("the case has no recording at {file}")).help(help),
                )),
                Err(error) if is_absent => Err(Failure::script(error).help(help).into()),
                Err(error) => Err(Failure::script(error).into()),
            }
        });
        found.await.map_err(Stop)
    }

    /// Returns its start state, and its place among the replays.
    async fn begin_replay(
        &mut self,
        file: String,
        recording: Arc<Recording>,
        call: &ReplayCall,
        site: &Site,
    ) -> Outcome<(Option<Start>, usize)> {
        let limit = call.url.as_deref().map(RequestPattern::parse).transpose().map_err(Failure::script)?;
        let is_own_make = recording.making.is_some();
        let wants_start = call.cookies || call.storage || call.clock || call.random || call.viewport;
        let start = match is_own_make.then(|| Start::load_beside(&self.setup.root, &file)) {
            Some(Err(error)) if wants_start => return Err(Failure::script(error).help("record the case again").into()),
            loaded => loaded.and_then(Result::ok),
        };
        let is_this = |replay: &Replay| replay.file == file && replay.limit == limit;
        if let Some(place) = self.gate.state.lock().replays.iter().position(is_this) {
            return Ok((start, place));
        }
        let is_whole = limit.is_none() && !call.falls_through && self.traffic.is_empty();
        let mut player =
            Player::new(recording, Staging { origin: self.setup.origin(), ignored: call.ignore.clone(), is_whole });
        if let Some(start) = &start {
            self.restore(start, call).await?;
            if call.network {
                self.uniques.repeat(&start.uniques);
                player.equate_uniques(start, &self.uniques.made());
            }
        }
        if call.network {
            self.stand_in_the_way(true).await?;
            self.browser()?.mark_uuids(Player::UUID_MARK).await?;
        }
        let mut state = self.gate.state.lock();
        state.known.secrets = self.setup.secrets.named();
        state.actions.iter().for_each(|title| player.advance(title));
        player.skip_the_past();
        let (falls_through, site) = (call.falls_through, site.clone());
        let answers = call.network;
        state.replays.push(Replay { file, player, limit, answers, falls_through, is_own_make, site, hits: 0 });
        Ok((start, state.replays.len() - 1))
    }

    /// A clock or a viewport that the script has chosen stays.
    async fn restore(&self, start: &Start, call: &ReplayCall) -> Outcome<()> {
        let browser = self.browser()?;
        if call.clock && self.log.steps.iter().all(|step| step.kind != "set_clock") {
            browser.set_clock(start.clock_ms).await?;
        }
        if call.random {
            browser.seed_random(start.seed).await?;
        }
        let viewport = self.driver.viewport();
        if call.viewport && viewport == Profile::default().viewport && viewport != start.viewport {
            browser.resize(start.viewport).await?;
        }
        Ok(())
    }
}
