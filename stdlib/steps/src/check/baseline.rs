//! A baseline on disk: a PNG, and beside it the masks that were painted on it and the things that it shows.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use truetap_evidence::Failure;
use truetap_inspect::changes::Inventory;
use truetap_types::{Root, write_atomically};
use truetap_vision::{Picture, PixelRect};

use crate::failures::Outcome;

const FORMAT: u32 = 1;
const LONGEST_NAME: usize = 200;

#[derive(Serialize, Deserialize, Default)]
struct SideFile {
    format: u32,
    /// `[x, y, width, height]`, in the picture's pixels.
    masks: Vec<[u32; 4]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    things: Option<Inventory>,
}

/// A screen as `diff` compares it.
pub(super) struct Snapshot {
    pub picture: Picture,
    pub masks: Vec<PixelRect>,
    /// Missing from a baseline that is only a picture.
    pub things: Option<Inventory>,
}

pub(super) struct Baseline {
    /// From the project's root.
    pub name: String,
    picture: PathBuf,
}

impl Baseline {
    pub fn at(root: &Root, folder: &str, name: &str) -> Outcome<Baseline> {
        let stem = name.strip_suffix(".png").unwrap_or(name);
        let is_plain = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && !part.contains(|it: char| it.is_control() || "\\:*?\"<>|".contains(it))
        };
        if stem.len() > LONGEST_NAME || !stem.split('/').all(is_plain) {
            let failure = Failure::script(format!(
                "{name:?} can't name a baseline, whose file must stay inside the project's baselines/"
            ));
            return Err(failure.help("use letters, digits, spaces and dashes, with `/` for a folder").into());
        }
        let name = format!("baselines/{folder}/{stem}.png");
        Ok(Baseline { picture: root.resolve(&name).map_err(Failure::script)?, name })
    }

    pub fn exists(&self) -> bool {
        self.picture.exists()
    }

    pub fn load(&self) -> Outcome<Option<Snapshot>> {
        if !self.exists() {
            return Ok(None);
        }
        let unreadable = |why: String| {
            Failure::script(format!("can't read the baseline {}: {why}", self.name))
                .help("run with --update to replace it")
        };
        let picture = Picture::open(&self.picture).map_err(|error| unreadable(error.to_string()))?;
        let side: SideFile = match std::fs::read(self.picture.with_extension("json")) {
            Ok(json) => {
                serde_json::from_slice(&json).map_err(|error| unreadable(format!("its .json file: {error}")))?
            }
            Err(_) => SideFile::default(),
        };
        if side.format > FORMAT {
            return Err(unreadable("a newer Truetap wrote it".to_owned()).into());
        }
        let masks = side.masks.into_iter().map(|[x, y, width, height]| PixelRect { x, y, width, height }).collect();
        Ok(Some(Snapshot { picture, masks, things: side.things }))
    }

    pub fn save(&self, Snapshot { picture, masks, things }: &Snapshot) -> io::Result<()> {
        let masks = masks.iter().map(|it| [it.x, it.y, it.width, it.height]).collect();
        let side = serde_json::to_string(&SideFile { format: FORMAT, masks, things: things.clone() })?;
        // One thing a line keeps a change small in version control. In a string, the quote would be escaped.
        let side = side.replace(r#"{"sort":"#, "\n{\"sort\":");
        write_atomically(&self.picture.with_extension("json"), |file| writeln!(file, "{side}"))?;
        write_atomically(&self.picture, |file| file.write_all(&picture.to_png()))
    }
}
