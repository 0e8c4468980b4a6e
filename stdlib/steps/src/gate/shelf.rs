//! Files that many cases read, and that are worth parsing once.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use truetap_recording::{Recording, RecordingError};
use truetap_types::Root;

const MOST_KEPT: usize = 8;
/// The files that are kept, besides the newest, come to no more than this.
const MOST_KEPT_BYTES: u64 = 256 << 20;

static RECORDINGS: Shelf<Recording> = Shelf::new();

/// A file as it is now.
#[derive(PartialEq)]
pub(super) struct Edition {
    path: PathBuf,
    changed: Option<(SystemTime, u64)>,
}

impl Edition {
    pub fn of(path: PathBuf) -> Edition {
        let changed = path.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len())));
        Edition { path, changed }
    }
}

/// The newest last, each with the files that it came from.
pub(super) struct Shelf<T>(Mutex<Vec<(Vec<Edition>, Arc<T>)>>);

impl<T> Shelf<T> {
    pub const fn new() -> Shelf<T> {
        Shelf(Mutex::new(Vec::new()))
    }

    /// `load` also gives the other files that it has read.
    pub fn get<E>(&self, path: PathBuf, load: impl FnOnce() -> Result<(T, Vec<Edition>), E>) -> Result<Arc<T>, E> {
        let (mut kept, edition) = (self.0.lock(), Edition::of(path));
        let place = kept.iter().position(|(files, _)| files[0].path == edition.path);
        let is_current =
            |(files, _): &(Vec<Edition>, _)| files.iter().all(|file| Edition::of(file.path.clone()) == *file);
        let (files, item) = match place.map(|place| kept.remove(place)).filter(is_current) {
            Some(found) => found,
            None => load().map(|(item, others)| ([edition].into_iter().chain(others).collect(), Arc::new(item)))?,
        };
        let bytes =
            |kept: &[(Vec<Edition>, _)]| kept.iter().filter_map(|it| it.0[0].changed).map(|it| it.1).sum::<u64>();
        while kept.len() >= MOST_KEPT || bytes(&kept) > MOST_KEPT_BYTES {
            kept.remove(0);
        }
        kept.push((files, item.clone()));
        Ok(item)
    }
}

pub(super) fn recording(root: &Root, name: &str) -> Result<Arc<Recording>, RecordingError> {
    RECORDINGS.get(root.resolve(name)?, || Ok((Recording::load(root, name)?, Vec::new())))
}

/// Reading a large file must not hold up other cases' requests.
pub(super) async fn apart<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
