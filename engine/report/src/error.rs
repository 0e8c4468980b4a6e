//! Why a report could not be written, read or merged.

use std::io;
use std::path::PathBuf;

use crate::{FORMAT, Shard};

/// Each message is whole: it includes its cause.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("can't write {path:?}: {cause}")]
    Write { path: PathBuf, cause: io::Error },
    #[error("can't print the results: {0}")]
    Print(io::Error),
    #[error("can't read {path:?}: {cause}")]
    Read { path: PathBuf, cause: io::Error },
    #[error("{path:?} is not the result of a Truetap run: {cause}")]
    Malformed { path: PathBuf, cause: serde_json::Error },
    #[error("{path:?} has format {found}, but this Truetap reads up to format {FORMAT}; update Truetap to read it")]
    NewerFormat { path: PathBuf, found: u32 },
    #[error("{path:?} names the picture {picture:?}, which is outside its folder")]
    PictureOutside { path: PathBuf, picture: String },
    #[error("there is nothing to merge; name the folder of each shard")]
    NothingToMerge,
    #[error("{0:?} is one of the runs to merge; write the merged report to another folder")]
    MergeIntoInput(PathBuf),
    #[error("{first:?} and {second:?} both hold shard {shard}; name each shard once")]
    RepeatedShard { shard: Shard, first: PathBuf, second: PathBuf },
    #[error("{first:?} and {second:?} both hold the case {name:?}, or another in its place; merge parts of one run")]
    RepeatedCase { name: String, first: PathBuf, second: PathBuf },
    #[error("{first:?} and {second:?} were not split into the same number of shards; merge parts of one run")]
    DifferentSplits { first: PathBuf, second: PathBuf },
}
