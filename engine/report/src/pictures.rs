//! The picture files that a run's records name.

use std::fs::File;

use truetap_evidence::StepRecord;
use truetap_types::Root;

/// The largest picture that is embedded or merged.
const LARGEST_BYTES: u64 = 256 << 20;

pub fn of_step(step: &StepRecord) -> impl Iterator<Item = &str> {
    let diff = step.diff.iter().flat_map(|diff| [Some(&diff.actual), diff.expected.as_ref(), diff.marked.as_ref()]);
    diff.flatten().chain(step.frame.iter().map(|frame| &frame.path)).map(String::as_str)
}

pub fn of_step_mut(step: &mut StepRecord) -> impl Iterator<Item = &mut String> {
    let diff =
        step.diff.iter_mut().flat_map(|diff| [Some(&mut diff.actual), diff.expected.as_mut(), diff.marked.as_mut()]);
    diff.flatten().chain(step.frame.iter_mut().map(|frame| &mut frame.path))
}

/// A picture's media type and file. `None` if it is missing, outside the folder, or not named as a picture.
pub fn open(folder: &Root, path: &str) -> Option<(&'static str, File)> {
    let media_type = match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        _ => return None,
    };
    Some((media_type, File::open(folder.file(path, LARGEST_BYTES).ok()?).ok()?))
}
