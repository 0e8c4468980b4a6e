//! Why a picture can't be read.

use std::path::PathBuf;

use crate::{MAX_PIXELS, MAX_SIDE};

#[derive(Debug, thiserror::Error)]
pub enum VisionError {
    #[error("not a PNG or JPEG picture")]
    UnknownFormat,
    #[error(
        "the picture is {width}x{height}; the limit is {MAX_SIDE} px a side and {} million pixels",
        MAX_PIXELS / 1_000_000
    )]
    TooLarge { width: u32, height: u32 },
    #[error("the picture is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("can't read {}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<VisionError> },
}

impl From<image::ImageError> for VisionError {
    fn from(error: image::ImageError) -> Self {
        Self::Damaged(error.to_string())
    }
}
