//! A baseline on disk: a PNG, and beside it the masks that were painted on it.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use truetap_evidence::Failure;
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

    pub fn load(&self) -> Outcome<Option<(Picture, Vec<PixelRect>)>> {
        if !self.picture.exists() {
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
        Ok(Some((
            picture,
            side.masks.into_iter().map(|[x, y, width, height]| PixelRect { x, y, width, height }).collect(),
        )))
    }

    pub fn save(&self, picture: &Picture, masks: &[PixelRect]) -> io::Result<()> {
        let side_path = self.picture.with_extension("json");
        if !masks.is_empty() || side_path.exists() {
            let side =
                SideFile { format: FORMAT, masks: masks.iter().map(|it| [it.x, it.y, it.width, it.height]).collect() };
            write_atomically(&side_path, |file| writeln!(file, "{}", serde_json::to_string(&side)?))?;
        }
        write_atomically(&self.picture, |file| file.write_all(&picture.to_png()))
    }
}
