//! The server's part in a recorded socket or event stream.

use std::collections::VecDeque;
use std::time::Duration;

use truetap_driver::{Message, Speaker};

use crate::heartbeats::is_heartbeat;
use crate::matching::{Fields, Leeway, Miss};
use crate::player::echoes;
use crate::{Answer, Entry, Known, Player, Recording, Said};

/// A longer silence is cut to this.
const LONGEST_PAUSE_MS: i64 = 250;

#[derive(Debug, Clone, PartialEq)]
pub enum Cue {
    /// After this pause.
    Say(Message, Duration),
    /// For a message, a step or a request.
    Wait,
}

pub struct Conversation {
    entry: usize,
    url: String,
    /// The first recorded message that has not had its turn.
    next: usize,
    /// Which of the app's recorded messages have come.
    heard: Vec<bool>,
    /// The answers to heartbeats, which come when they like.
    owed: VecDeque<usize>,
}

impl Conversation {
    pub fn new(player: &Player, answer: &Answer) -> Conversation {
        let heard = vec![false; player.entry(answer).messages.as_ref().map_or(0, Vec::len)];
        Conversation {
            entry: answer.number,
            url: player.entry(answer).request.url.clone(),
            next: 0,
            heard,
            owed: VecDeque::new(),
        }
    }

    fn script<'a>(&self, recording: &'a Recording) -> &'a [Said] {
        recording.entries()[self.entry].messages.as_deref().unwrap_or_default()
    }

    /// Takes a message from the app.
    pub fn hear(&mut self, player: &mut Player, message: &Message, known: &Known) -> Result<(), Miss> {
        let script = self.script(&player.recording);
        if self.is_heartbeat(message) {
            let beat = script.iter().position(|said| said.speaker == Speaker::App && self.is_heartbeat(&said.message));
            let is_answer = |place: &usize| {
                script.get(*place).is_some_and(|it| it.speaker == Speaker::Server && self.is_heartbeat(&it.message))
            };
            let answer = beat.map(|beat| beat + 1).filter(is_answer);
            self.owed.extend(answer);
            return Ok(());
        }
        let mut bytes = message.bytes().to_vec();
        player.swaps.to_recorded.apply(&mut bytes);
        let sent = Fields::of_message(&bytes);
        let awaited = || {
            let unheard = (0..script.len()).filter(|&place| !self.heard[place] && self.awaits(&script[place]));
            unheard.map(|place| (place, Fields::of_message(script[place].message.bytes()), script[place].at_ms))
        };
        let agreed = [Leeway::Clocks, Leeway::Randoms].into_iter().find_map(|leeway| {
            player.comparing(known, leeway, |comparison| {
                awaited().find_map(|(place, recorded, at_ms)| {
                    Some((place, [comparison.agreement(&recorded, &sent, at_ms)?, echoes(&recorded, &sent)].concat()))
                })
            })
        });
        let Some((place, bound)) = agreed else {
            let (socket, nearest) = (&player.recording.entries()[self.entry].request, awaited().next());
            let nearest = nearest.map(|(_, fields, at_ms)| (fields, at_ms));
            return Err(player.comparing(known, Leeway::Clocks, |it| Miss::of_message(socket, &sent, nearest, it)));
        };
        self.heard[place] = true;
        let at_ms = script[place].at_ms;
        player.swaps.add(bound, at_ms);
        Ok(())
    }

    fn is_heartbeat(&self, message: &Message) -> bool {
        is_heartbeat(message, &self.url)
    }

    fn awaits(&self, said: &Said) -> bool {
        said.speaker == Speaker::App && !matches!(said.message, Message::Close(_)) && !self.is_heartbeat(&said.message)
    }

    /// The server speaks once the app has done all that it had done when the server spoke before.
    pub fn cue(&mut self, player: &mut Player, known: &Known) -> Cue {
        let recording = player.recording.clone();
        let script = self.script(&recording);
        if let Some(place) = self.owed.pop_front() {
            return Cue::Say(for_today(&script[place].message, player, known), Duration::ZERO);
        }
        while let Some(said) = script.get(self.next) {
            let before = self.next.checked_sub(1).map(|place| &script[place]);
            let answers_heartbeat = self.is_heartbeat(&said.message)
                && before.is_some_and(|it| it.speaker == Speaker::App && self.is_heartbeat(&it.message));
            // A socket closes as its page is left.
            let opens_page =
                |it: &Entry| it.request.resource == "document" && it.step == said.step && it.started_ms <= said.at_ms;
            let is_apps_doing = matches!(said.message, Message::Close(_))
                && recording.entries()[self.entry].request.is_socket()
                && recording.entries()[self.entry..].iter().any(opens_page);
            let is_servers = said.speaker == Speaker::Server && !answers_heartbeat && !is_apps_doing;
            if (self.awaits(said) && !self.heard[self.next]) || (is_servers && !self.is_due(said, player)) {
                break;
            }
            self.next += 1;
            if is_servers {
                let since_ms = before.map_or(player.recording.entries()[self.entry].ended_ms, |before| before.at_ms);
                let pause = Duration::from_millis((said.at_ms - since_ms).clamp(0, LONGEST_PAUSE_MS) as u64);
                player.served.add(said.message.bytes(), said.at_ms);
                return Cue::Say(for_today(&said.message, player, known), pause);
            }
        }
        Cue::Wait
    }

    /// News of an action or a write must not come before it.
    fn is_due(&self, said: &Said, player: &Player) -> bool {
        let entries = player.recording.entries();
        let is_cause = |&write: &usize| {
            let earlier = &entries[write];
            earlier.step == said.step && (entries[self.entry].started_ms..=said.at_ms).contains(&earlier.started_ms)
        };
        let mut causes = player.recording.index().writes.iter().copied().filter(is_cause).peekable();
        let acted_ms = player.recording.making.as_ref().and_then(|making| making.acted_at(said.step));
        let has_had_action = player.progress.has_acted || acted_ms.is_none_or(|acted_ms| said.at_ms < acted_ms);
        let has_had_cause = causes.peek().is_none() || causes.any(|write| player.used[write]);
        said.step < player.step() || (said.step == player.step() && has_had_action && has_had_cause)
    }
}

fn for_today(message: &Message, player: &Player, known: &Known) -> Message {
    let mut message = message.clone();
    match &mut message {
        Message::Text(text) => *text = player.text_for_today(text, known),
        Message::Binary(bytes) => player.translate(bytes, known),
        Message::Open(_) | Message::Close(_) => {}
    }
    message
}
