//! Taking down what real servers say to a case, and keeping it in the project.

use std::io;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use truetap_driver::{Fetched, Overhearer, Request, Routing};
use truetap_evidence::Verdict;
use truetap_recording::{Known, MAX_RECORDING_BYTES, Start, Tape};
use truetap_types::{Root, write_atomically};

use super::OwnRecording;

/// Held from choosing a file's name to writing it, since two cases may want the same.
static SAVING: Mutex<()> = Mutex::new(());

struct Take {
    tape: Tape,
    /// The file that the script replays, where it names one.
    target: Option<String>,
    /// The script has said where the start state is taken.
    has_met_replay: bool,
    known: Known,
}

/// Its clones share one recording: that of the latest attempt.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Option<Take>>>);

impl std::fmt::Debug for Recorder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Recorder")
    }
}

/// An entry that awaits its reply. If it is dropped first, the app has given up.
struct Awaited {
    recorder: Recorder,
    entry: usize,
    fetched: Option<Fetched>,
}

impl Drop for Awaited {
    fn drop(&mut self) {
        self.recorder.with_tape(|tape| tape.end(self.entry, self.fetched.take()));
    }
}

impl Recorder {
    pub(super) fn begin(&self, tape: Tape) {
        *self.0.lock() = Some(Take { tape, target: None, has_met_replay: false, known: Known::default() });
    }

    pub(super) fn with_tape<T: Default>(&self, work: impl FnOnce(&mut Tape) -> T) -> T {
        self.0.lock().as_mut().map(|take| work(&mut take.tape)).unwrap_or_default()
    }

    /// Has the recording go to this file. Returns false if it goes to another already.
    pub(super) fn aim_at(&self, file: &str) -> bool {
        self.0.lock().as_mut().is_some_and(|take| take.target.get_or_insert_with(|| file.to_owned()) == file)
    }

    /// Whether the start state is still to be taken: as the script first says `replay`, or else after the hooks.
    pub(super) fn wants_start(&self, is_at_replay: bool) -> bool {
        self.0.lock().as_mut().is_some_and(|take| {
            let has_met_replay = take.has_met_replay;
            take.has_met_replay |= is_at_replay;
            !has_met_replay
        })
    }

    pub(super) fn learn(&self, known: Known) {
        self.0.lock().as_mut().into_iter().for_each(|take| take.known = known.clone());
    }

    pub(super) fn seal(&self) {
        self.with_tape(Tape::seal);
    }

    pub(super) fn watch(&self, request: &Request) -> Routing {
        let entry = self.with_tape(|tape| tape.begin(request.clone()));
        let awaited = Awaited { recorder: self.clone(), entry, fetched: None };
        Routing::Watch(Box::new(move |fetched| {
            let mut awaited = awaited;
            let is_flowing = matches!(fetched, Fetched::Flowing(_));
            awaited.fetched = Some(fetched);
            if is_flowing { Routing::Overhear(awaited.recorder.overhearer(entry)) } else { Routing::Pass }
        }))
    }

    pub(super) fn overhear(&self, socket: &Request) -> Overhearer {
        self.overhearer(self.with_tape(|tape| tape.begin(socket.clone())))
    }

    fn overhearer(&self, entry: usize) -> Overhearer {
        let recorder = self.clone();
        Box::new(move |speaker, message| recorder.with_tape(|tape| tape.hear(entry, speaker, message)))
    }

    /// Writes the recording into the project, and returns its path there. That of a case that did not pass goes to
    /// `aside` instead, unless the case is only uncertain and has no recording to lose.
    pub fn save(&self, root: &Root, own: &OwnRecording, verdict: Verdict, aside: &Path) -> io::Result<Option<String>> {
        let Some(Take { tape, target, known, .. }) = self.0.lock().take() else { return Ok(None) };
        let (recording, start) = tape.finish(&known);
        let _saving = SAVING.lock();
        let name = target.unwrap_or_else(|| own.path(root));
        let path = root.resolve(&name).map_err(io::Error::other)?;
        let is_kept = verdict == Verdict::Passed || (verdict == Verdict::Uncertain && !path.exists());
        let path = if is_kept { &path } else { aside };
        write_atomically(path, |har| {
            let mut har = Metered { file: har, room: MAX_RECORDING_BYTES };
            recording.write(&mut har)?;
            io::Write::flush(&mut har)?;
            // Last, so that a recording that can't be written leaves the old one its side file.
            write_atomically(Path::new(&Start::path_beside(&path.to_string_lossy())), |side| {
                serde_json::to_writer_pretty(&mut *side, &start)?;
                writeln!(side)
            })
        })?;
        Ok(is_kept.then_some(name))
    }
}

/// Refuses to write a recording that could not be read again.
struct Metered<'a> {
    file: &'a mut dyn io::Write,
    room: u64,
}

impl io::Write for Metered<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let too_large = || io::Error::other(format!("it is larger than the limit of {} MB", MAX_RECORDING_BYTES >> 20));
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        self.file.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
