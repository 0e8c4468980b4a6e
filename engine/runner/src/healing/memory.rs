//! `memory/`: a file for each script, platform and region.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use truetap_bindings::Sources;
use truetap_evidence::{CaseRecord, Portrait};
use truetap_relocate::{Key, Notebook, Remembered, Routine};
use truetap_steps::{Memory, Sighting};
use truetap_types::{Root, text_of_file, write_atomically};

use super::snapshots::Snapshots;

const MAX_NOTEBOOK_BYTES: u64 = 16 << 20;
/// Cases beyond these teach nothing more of one use of a target.
const MOST_SIGHTINGS_A_KEY: usize = 12;
const HEADING: &str =
    "# What each target named in cases that passed. Truetap writes this file; it is safe to delete.\n";

struct Seen {
    order: usize,
    remembered: Remembered,
    portrait: Portrait,
}

/// What passing cases have for one file.
#[derive(Default)]
struct Taught {
    targets: BTreeMap<Key, Vec<Seen>>,
    /// Each with its case's order.
    routines: Vec<(usize, Routine)>,
}

#[derive(Default)]
struct Shelf {
    /// By their paths, as they were when the run first asked.
    read: BTreeMap<String, Arc<Notebook>>,
    /// By the path of their file, and then with their script.
    seen: BTreeMap<(String, String), Taught>,
    warnings: Vec<String>,
}

/// Those of one run. Cases read them as they were, and what they have seen is written when all have ended.
#[derive(Clone)]
pub(crate) struct MemoryFiles {
    root: Root,
    platform: &'static str,
    is_frozen: bool,
    shelf: Arc<Mutex<Shelf>>,
}

struct ForRegion(MemoryFiles, Option<String>);

impl std::fmt::Debug for ForRegion {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "the memory of {:?}", self.1)
    }
}

impl Memory for ForRegion {
    fn notebook(&self, script: &str) -> Arc<Notebook> {
        let (ForRegion(files, region), mut shelf) = (self, self.0.shelf.lock());
        let name = files.name_of(region.as_deref(), script);
        let Shelf { read, warnings, .. } = &mut *shelf;
        read.entry(name).or_insert_with_key(|name| Arc::new(files.read(name, warnings).unwrap_or_default())).clone()
    }
}

enum Unreadable {
    Newer(u32),
    Spoilt(String),
}

fn parse(root: &Root, name: &str) -> Result<Notebook, Unreadable> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }

    let spoilt = |error: &dyn ToString| Unreadable::Spoilt(error.to_string());
    let bytes = root.read(name, MAX_NOTEBOOK_BYTES).map_err(|error| spoilt(&error))?;
    let text = text_of_file(name, &bytes).map_err(|error| spoilt(&error))?;
    if let Some(line) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return Err(Unreadable::Spoilt(format!("it has merge markers at line {}", line + 1)));
    }
    let placed = |error: toml::de::Error| {
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        Unreadable::Spoilt(format!("line {line}: {}", error.message().trim()))
    };
    match toml::from_str(&text).map_err(placed)? {
        Header { format } if format > Notebook::FORMAT => Err(Unreadable::Newer(format)),
        _ => toml::from_str(&text).map_err(placed),
    }
}

/// Held until it is dropped, since shards may run side by side in one folder.
pub(crate) fn lock_memory(root: &Root) -> io::Result<File> {
    let file = File::create(root.make_local_folder()?.join("memory.lock"))?;
    file.lock().map(|()| file)
}

/// Whether each piece of text in a target stands in the script.
fn is_written_in(script: &str, target: &str) -> bool {
    target.split('"').skip(1).step_by(2).all(|piece| script.contains(piece))
}

impl MemoryFiles {
    pub fn new(root: Root, platform: &'static str, is_frozen: bool) -> MemoryFiles {
        MemoryFiles { root, platform, is_frozen, shelf: Arc::default() }
    }

    pub fn for_region(&self, region: Option<String>) -> Arc<dyn Memory> {
        Arc::new(ForRegion(self.clone(), region))
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.shelf.lock().warnings)
    }

    fn name_of(&self, region: Option<&str>, script: &str) -> String {
        let region = region.unwrap_or("default").replace(|it: char| !it.is_alphanumeric() && it != '_', "-");
        format!("memory/{}/{region}/{}", self.platform, Path::new(script).with_extension("toml").to_string_lossy())
    }

    /// `None` for a file that must not be written over.
    fn read(&self, name: &str, warnings: &mut Vec<String>) -> Option<Notebook> {
        let path = self.root.resolve(name).inspect_err(|error| warnings.push(error.to_string())).ok()?;
        let (warning, notebook) = match path.exists().then(|| parse(&self.root, name)) {
            None => return Some(Notebook::default()),
            Some(Ok(notebook)) => return Some(notebook),
            Some(Err(Unreadable::Newer(format))) => {
                (format!("{name} has format {format}, from a newer Truetap; it is left as it is, and not used"), None)
            }
            Some(Err(Unreadable::Spoilt(why))) => {
                let mut names = (1..).map(|number| format!("{name}.{number}.unreadable"));
                let aside = names.find(|name| !self.root.path().join(name).exists()).unwrap_or_default();
                match !self.is_frozen && std::fs::rename(&path, self.root.path().join(&aside)).is_ok() {
                    true => {
                        (format!("{name} can't be used ({why}); it is set aside as {aside}"), Some(Notebook::default()))
                    }
                    false => (format!("{name} can't be used ({why}); it is left as it is"), None),
                }
            }
        };
        warnings.push(warning);
        notebook
    }

    /// Takes what a case that passed has seen.
    pub fn note(
        &self,
        case: &CaseRecord,
        region: Option<&str>,
        (sightings, routines): (Vec<Sighting>, Vec<(String, Routine)>),
    ) {
        let mut shelf = self.shelf.lock();
        for (script, routine) in routines {
            shelf.seen.entry((self.name_of(region, &script), script)).or_default().routines.push((case.order, routine));
        }
        for Sighting { script, step, seen, rect } in sightings {
            let frame = case.steps.get(step).and_then(|step| step.frame.clone());
            let portrait = Portrait { element: seen.element.clone(), frame, rect: Some(rect) };
            let alike = shelf
                .seen
                .entry((self.name_of(region, &script), script))
                .or_default()
                .targets
                .entry(seen.key.clone())
                .or_default();
            alike.push(Seen { order: case.order, remembered: seen, portrait });
            // Whichever worker is first, the result is the same.
            alike.sort_by_key(|it| it.order);
            alike.dedup_by(|later, earlier| later.remembered == earlier.remembered);
            alike.truncate(MOST_SIGHTINGS_A_KEY);
        }
    }

    /// Gives each repair the pictures of its element, as it was and as it is.
    pub fn illustrate(&self, case: &mut CaseRecord, region: Option<&str>, out: &Path, evidence: &str) {
        for (index, step) in case.steps.iter_mut().enumerate() {
            let notebook = self.name_of(region, &step.site.file);
            for (number, repair) in step.repairs.iter_mut().enumerate() {
                let name = format!("{evidence}/before-{}-{}.jpg", index + 1, number + 1);
                Snapshots::of(&self.root, &notebook).lend(&repair.target, &mut repair.before, out, name);
                repair.after.iter_mut().for_each(|after| after.frame = step.frame.clone());
            }
        }
    }

    /// `out` is the run's folder, which has the frames.
    pub fn save(&self, sources: &Sources, out: &Path) {
        let seen = std::mem::take(&mut self.shelf.lock().seen);
        if self.is_frozen || seen.is_empty() {
            return;
        }
        let _lock = lock_memory(&self.root);
        for ((name, script), taught) in seen {
            let script = sources.text(&script, u64::MAX).unwrap_or_default();
            if let Err(error) = self.update(&name, &script, taught, out) {
                self.shelf.lock().warnings.push(format!("can't write {name}: {error}"));
            }
        }
    }

    fn update(&self, name: &str, script: &str, mut taught: Taught, out: &Path) -> io::Result<()> {
        let seen: Vec<Seen> = taught.targets.into_values().flatten().collect();
        let Some(before) = self.read(name, &mut Vec::new()) else { return Ok(()) };
        let mut notebook = before.clone();
        notebook.uses.retain(|it| it.is_computed || is_written_in(script, &it.key.target));
        let is_computed = |it: &Seen| !is_written_in(script, &it.remembered.key.target);
        notebook.learn(seen.iter().map(|it| Remembered { is_computed: is_computed(it), ..it.remembered.clone() }));
        notebook.acts.retain(|it| it.is_computed || script.contains(&it.goal));
        taught.routines.sort_by_key(|(order, _)| *order);
        for (_, routine) in taught.routines {
            notebook.keep(Routine { is_computed: !script.contains(&routine.goal), ..routine });
        }
        let snapshots = Snapshots::of(&self.root, name);
        for Seen { remembered, portrait, .. } in
            seen.iter().filter(|it| notebook.uses.iter().any(|kept| kept.is_as(&it.remembered)))
        {
            snapshots.keep(&remembered.key.target, portrait, out)?;
        }
        if notebook == before {
            return Ok(());
        }
        let text = toml::to_string(&notebook).map_err(io::Error::other)?;
        write_atomically(&self.root.resolve(name).map_err(io::Error::other)?, |file| write!(file, "{HEADING}{text}"))
    }
}
