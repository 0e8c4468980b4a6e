//! One version of a project's files: each is read once, so that a later save can't reach a running case.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use truetap_types::{Root, text_of_file};

/// A file's bytes, or why it could not be read.
pub type Content = Result<Arc<[u8]>, String>;

/// Clones share what has been read.
#[derive(Clone)]
pub struct Sources {
    root: Root,
    /// By their path from the root.
    files: Arc<Mutex<BTreeMap<String, Content>>>,
}

impl Sources {
    /// The files in `pinned` are taken as given, whatever the disk holds.
    pub fn new(root: Root, pinned: BTreeMap<String, Content>) -> Sources {
        Sources { root, files: Arc::new(Mutex::new(pinned)) }
    }

    pub fn root(&self) -> &Root {
        &self.root
    }

    /// The one spelling of a path that a script has written.
    pub fn plain_path(&self, path: &str) -> String {
        let resolved = self.root.resolve(path).ok();
        let inside = resolved.as_deref().and_then(|resolved| resolved.strip_prefix(self.root.path()).ok());
        inside.map_or_else(|| path.to_owned(), |inside| inside.to_string_lossy().into_owned())
    }

    pub fn bytes(&self, file: &str, limit: u64) -> Content {
        let read = || self.root.read(file, limit).map(Arc::from).map_err(|error| error.to_string());
        self.files.lock().entry(file.to_owned()).or_insert_with(read).clone()
    }

    pub fn text(&self, file: &str, limit: u64) -> Result<String, String> {
        text_of_file(file, &self.bytes(file, limit)?).map_err(|error| error.to_string())
    }

    /// Every file that has been asked for.
    pub fn files(&self) -> BTreeMap<String, Content> {
        self.files.lock().clone()
    }
}
