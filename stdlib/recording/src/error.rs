//! What can be wrong with a recording's files.

use truetap_types::PathError;

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error(transparent)]
    Path(#[from] PathError),
    /// The problem ends with its line and column.
    #[error("{file} is cut short: {problem}")]
    Truncated { file: String, problem: String },
    #[error("{file} is not {wanted}: {problem}")]
    Malformed { file: String, wanted: &'static str, problem: String },
    #[error("{0} is a zip archive; unpack it, and name the .har file in it")]
    Zipped(String),
    #[error("{file} has format {found}, and this Truetap reads up to {}; upgrade Truetap", crate::FORMAT)]
    Newer { file: String, found: u32 },
    #[error("{file} needs its side file: {cause}")]
    NoSideFile { file: String, cause: PathError },
}

impl RecordingError {
    pub(crate) fn of_json(file: &str, wanted: &'static str, error: &serde_json::Error) -> RecordingError {
        let (file, problem) = (file.to_owned(), error.to_string());
        match error.is_eof() {
            true => RecordingError::Truncated { file, problem },
            false => RecordingError::Malformed { file, wanted, problem },
        }
    }

    pub(crate) fn unless_readable(file: &str, format: u32) -> Result<(), RecordingError> {
        match format > crate::FORMAT {
            true => Err(RecordingError::Newer { file: file.to_owned(), found: format }),
            false => Ok(()),
        }
    }
}
