//! A plan that follows the disk, on a thread of its own.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Reload;
use super::versions::Versions;
use super::watcher::{FolderWatch, Signal};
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
        self.shared.refresh();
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
    fn folders(&self) -> BTreeSet<PathBuf> {
        let versions = self.versions.lock();
        versions.plan.project.folders_to_watch(versions.known_files())
    }

    fn watch(&self, signals: &Sender<Signal>) -> Result<FolderWatch, Problem> {
        let root = self.current.lock().0.project.root.clone();
        FolderWatch::start(root.path(), self.folders(), signals.clone())
            .map_err(|error| Problem::new("can't watch the project's files", error))
    }

    fn refresh(&self) {
        let (mut versions, began) = (self.versions.lock(), Instant::now());
        while versions.may_be_half_saved() && began.elapsed() < HALF_SAVED {
            std::thread::sleep(QUIET);
        }
        if let Some(reload) = versions.advance() {
            *self.current.lock() = (versions.plan.clone(), versions.kept.clone());
            (self.tell)(&reload);
        }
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
                is_stale = self.folders() != watch.folders;
                if !is_stale {
                    break;
                }
            }
        }
    }
}

/// Waits for a save and its end, and returns whether a folder changed; `None` when it is time to stop.
fn await_burst(heard: &Receiver<Signal>) -> Option<bool> {
    let (first, began) = (heard.recv().ok()?, Instant::now());
    let rest = std::iter::from_fn(|| (began.elapsed() < LONGEST_BURST).then(|| heard.recv_timeout(QUIET).ok())?);
    [first].into_iter().chain(rest).try_fold(false, |folder_changed, signal| match signal {
        Signal::Stop => None,
        Signal::FolderChanged => Some(true),
        Signal::FileChanged => Some(folder_changed),
    })
}
