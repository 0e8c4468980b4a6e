//! Giving each step the frame that shows it.

use std::time::{Duration, Instant};

use truetap_driver::{Change, Element, Frame, Replaced, State};
use truetap_evidence::FrameRecord;

use crate::Tester;

/// A change that is out of view brings no frame.
const FRAME_PATIENCE: Duration = Duration::from_millis(60);

#[derive(Default)]
pub(crate) struct Film {
    latest: Option<Frame>,
    /// Where the latest frame has been written, once a step has needed it.
    kept: Option<FrameRecord>,
    /// When the screen first changed after the latest frame.
    stale_since: Option<Instant>,
    /// Steps whose screen has not been drawn yet.
    waiting: Vec<usize>,
    /// While a secret can be read on the screen, no frame is kept.
    veiled: bool,
    written: u32,
}

impl Tester {
    pub(crate) fn shows_secret(&self, element: &Element) -> bool {
        let value = element.value.as_ref().filter(|_| element.is_seen() && !element.is(State::PASSWORD));
        value.is_some_and(|value| self.setup.secrets.are_in(value))
    }

    pub(crate) fn film_change(&mut self, change: &Change, replaced: &Replaced) {
        self.film.stale_since.get_or_insert_with(Instant::now);
        let secrets = &self.setup.secrets;
        if self.profile.frames && !secrets.is_empty() {
            let in_words = replaced.lines_after.iter().any(|line| secrets.are_in(&line.text));
            self.film.veiled |= in_words || change.elements.iter().any(|element| self.shows_secret(element));
        }
    }

    pub(crate) fn take_frame(&mut self, frame: Frame) {
        let film = &mut self.film;
        (film.latest, film.kept, film.stale_since) = (Some(frame), None, None);
        if film.veiled {
            // This frame may have been drawn before the secret went; the next can't have been.
            (film.latest, film.veiled) = (None, false);
            self.film.veiled = !self.secret_holders().is_empty();
        }
        self.give_out_frame();
    }

    fn give_out_frame(&mut self) {
        let film = &mut self.film;
        let waiting = std::mem::take(&mut film.waiting);
        let Some(frame) = film.latest.as_ref().filter(|_| !film.veiled && !waiting.is_empty()) else { return };
        if film.kept.is_none() {
            film.written += 1;
            let path = self.setup.keep(&format!("frame-{}.jpg", film.written), &frame.jpeg);
            film.kept = path.ok().map(|path| FrameRecord { path, viewport: frame.viewport });
        }
        for index in waiting {
            self.log.steps[index].frame = self.log.steps[index].frame.take().or_else(|| film.kept.clone());
        }
    }

    /// Gives the running step the frame of the screen as it now is, whenever that comes.
    pub(crate) fn frame_step(&mut self) {
        if self.profile.frames && !self.address.starts_with("about:") && self.step().frame.is_none() {
            self.film.waiting.push(self.step_index());
            if self.film.stale_since.is_none() {
                self.give_out_frame();
            }
        }
    }

    /// Lets the stream catch up, since an action is about to change the screen.
    pub(crate) async fn await_frame(&mut self) {
        while let Some(since) = self.film.stale_since.filter(|_| !self.film.waiting.is_empty()) {
            let patience =
                if self.film.latest.is_none() && !self.film.veiled { FRAME_PATIENCE * 5 } else { FRAME_PATIENCE };
            if self.next_event(since + patience).await.is_none() {
                break;
            }
        }
        self.give_out_frame();
    }
}
