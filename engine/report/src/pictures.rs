//! The picture files that a run's records name.

use truetap_evidence::StepRecord;

/// The largest picture that is embedded or merged.
pub const LARGEST_BYTES: u64 = 256 << 20;

pub fn of_step(step: &StepRecord) -> impl Iterator<Item = &str> {
    let diff = step.diff.iter().flat_map(|diff| [Some(&diff.actual), diff.expected.as_ref(), diff.marked.as_ref()]);
    diff.flatten().chain(step.frame.iter().map(|frame| &frame.path)).map(String::as_str)
}

pub fn of_step_mut(step: &mut StepRecord) -> impl Iterator<Item = &mut String> {
    let diff =
        step.diff.iter_mut().flat_map(|diff| [Some(&mut diff.actual), diff.expected.as_mut(), diff.marked.as_mut()]);
    diff.flatten().chain(step.frame.iter_mut().map(|frame| &mut frame.path))
}

/// `None` for a file that is not named as a picture; those are neither embedded nor merged.
pub fn media_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "png" => Some("image/png"),
        "jpg" | "jpeg" => Some("image/jpeg"),
        _ => None,
    }
}
