//! The side file of a recording: the state in which its case began.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use truetap_driver::{Belongings, Size};
use truetap_types::Root;

use crate::RecordingError;

const MAX_SIDE_FILE_BYTES: u64 = 64 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub format: u32,
    /// Since 1970.
    pub clock_ms: i64,
    pub viewport: Size,
    /// That of the page's random numbers.
    pub seed: u32,
    /// What `unique()` gave for each word, in order.
    #[serde(default)]
    pub uniques: BTreeMap<String, Vec<String>>,
    #[serde(flatten)]
    pub belongings: Belongings,
}

impl Start {
    /// At this moment, with nothing stored.
    pub fn new(viewport: Size, seed: u32) -> Start {
        let (uniques, belongings) = Default::default();
        Start { format: crate::FORMAT, clock_ms: crate::now_ms(), viewport, seed, uniques, belongings }
    }

    /// `recordings/cart.state.json` for `recordings/cart.har`.
    pub fn path_beside(recording: &str) -> String {
        let stem = recording.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("har"));
        format!("{}.state.json", stem.map_or(recording, |(stem, _)| stem))
    }

    pub fn load_beside(root: &Root, recording: &str) -> Result<Start, RecordingError> {
        let name = Start::path_beside(recording);
        let missing = |cause| RecordingError::NoSideFile { file: recording.to_owned(), cause };
        let bytes = root.read(&name, MAX_SIDE_FILE_BYTES).map_err(missing)?;
        let start: Start = serde_json::from_reader(crate::har::decoded(&bytes[..]))
            .map_err(|error| RecordingError::of_json(&name, "a recording's side file", &error))?;
        RecordingError::unless_readable(&name, start.format)?;
        Ok(start)
    }
}
