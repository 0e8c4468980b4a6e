//! A plan that follows the disk, on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Reload;
use super::versions::Versions;
use super::watcher::{FolderWatch, Signal};
use crate::project::Footprint;
use crate::{Plan, Problem, Request};

/// A save is several events. It is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_BURST: Duration = Duration::from_millis(100);
/// How long a file that has gone or is empty is given to come back.
const HALF_SAVED: Duration = Duration::from_millis(120);

struct Shared {
    versions: Mutex<Versions>,
    /// Apart from `versions`, so that a slow load holds up no case.
    current: Mutex<(Arc<Plan>, Vec<String>)>,
    tell: Box<dyn Fn(&Reload) + Send + Sync>,
}

pub struct Live {
    shared: Arc<Shared>,
    signals: Sender<Signal>,
    thread: Option<JoinHandle<()>>,
}

impl Live {
    /// `tell` hears of each change once it has been applied or refused.
    pub fn start(
        request: Request,
        plan: Plan,
        tell: impl Fn(&Reload) + Send + Sync + 'static,
    ) -> Result<Live, Problem> {
        let versions = Versions::new(request, plan);
        let current = Mutex::new((versions.plan.clone(), Vec::new()));
        let shared = Arc::new(Shared { versions: Mutex::new(versions), current, tell: Box::new(tell) });
        let (signals, heard) = channel();
        let watch = shared.watch(&signals)?;
        // A save may have come between the loading and the watching.
        let _ = signals.send(Signal::FileChanged);
        let (follower, own_signals) = (shared.clone(), signals.clone());
        let thread = std::thread::spawn(move || follower.follow(watch, &heard, &own_signals));
        Ok(Live { shared, signals, thread: Some(thread) })
    }

    pub fn plan(&self) -> Arc<Plan> {
        self.shared.current.lock().0.clone()
    }

    /// The files whose last good version is in use, since what is on disk doesn't load.
    pub fn kept_files(&self) -> Vec<String> {
        self.shared.current.lock().1.clone()
    }

    /// Takes in any change now, without waiting to hear of it.
    pub fn refresh(&self) -> Arc<Plan> {
        if self.shared.refresh() {
            // The new version may rest on files that are not watched yet.
            let _ = self.signals.send(Signal::FileChanged);
        }
        self.plan()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
        self.thread.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn footprint(&self) -> Footprint {
        let versions = self.versions.lock();
        versions.plan.project.footprint(versions.known_files())
    }

    fn watch(&self, signals: &Sender<Signal>) -> Result<FolderWatch, Problem> {
        let root = self.current.lock().0.project.root.clone();
        FolderWatch::start(root.path(), self.footprint(), signals.clone())
            .map_err(|error| Problem::new("can't watch the project's files", error))
    }

    /// Returns whether anything had changed.
    fn refresh(&self) -> bool {
        let (mut versions, began) = (self.versions.lock(), Instant::now());
        versions.note_late_reads();
        while versions.may_be_half_saved() && began.elapsed() < HALF_SAVED {
            std::thread::sleep(QUIET);
        }
        let Some(reload) = versions.advance() else { return false };
        *self.current.lock() = (versions.plan.clone(), versions.kept.clone());
        (self.tell)(&reload);
        true
    }

    fn follow(&self, mut watch: FolderWatch, heard: &Receiver<Signal>, signals: &Sender<Signal>) {
        while let Some(mut is_stale) = await_burst(heard) {
            // Watching comes before reading, so that no save falls between the two.
            loop {
                if is_stale {
                    match self.watch(signals) {
                        Ok(fresh) => watch = fresh,
                        Err(problem) => break (self.tell)(&Reload { problems: vec![problem], ..Reload::default() }),
                    }
                }
                self.refresh();
                is_stale = self.footprint() != watch.footprint;
                if !is_stale {
                    break;
                }
            }
        }
    }
}

/// Waits for a save and its end, and returns whether a folder changed; `None` when it is time to stop.
fn await_burst(heard: &Receiver<Signal>) -> Option<bool> {
    let (mut signal, began) = (heard.recv().ok()?, Instant::now());
    let mut has_folder_changed = false;
    loop {
        match signal {
            Signal::Stop => return None,
            Signal::FolderChanged => has_folder_changed = true,
            Signal::FileChanged => {}
        }
        if began.elapsed() >= LONGEST_BURST {
            return Some(has_folder_changed);
        }
        let Ok(next) = heard.recv_timeout(QUIET) else { return Some(has_folder_changed) };
        signal = next;
    }
}
