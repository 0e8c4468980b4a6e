//! A picture so small that it can be kept as a line of text.

use std::fmt;
use std::str::FromStr;

use crate::Picture;

const SIDE: u32 = 12;
/// Of sixteen levels: how far any cell may be from its counterpart.
const TOLERANCE: u8 = 1;

/// The mean colour, and then each cell's brightness.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thumbnail(Vec<u8>);

impl Thumbnail {
    pub fn of(picture: &Picture) -> Thumbnail {
        let (colour, cells) = (picture.resized(1, 1).pixel(0, 0).unwrap_or_default(), picture.resized(SIDE, SIDE));
        let greys = cells.as_rgb().pixels().map(|it| (it.0.iter().map(|it| u32::from(*it)).sum::<u32>() / 3) as u8);
        Thumbnail(colour.into_iter().chain(greys).map(|level| level / 16).collect())
    }

    pub fn is_like(&self, other: &Thumbnail) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(one, two)| one.abs_diff(*two) <= TOLERANCE)
    }
}

impl fmt::Display for Thumbnail {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|level| write!(formatter, "{level:x}"))
    }
}

impl FromStr for Thumbnail {
    type Err = ();

    fn from_str(text: &str) -> Result<Thumbnail, ()> {
        text.chars().map(|it| Some(it.to_digit(16)? as u8)).collect::<Option<_>>().map(Thumbnail).ok_or(())
    }
}
