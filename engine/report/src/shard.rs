//! One machine's share of a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Bounds the list of missing shards that a merge can be made to write.
const MOST_SHARDS: usize = 10_000;

/// Written and stored as `1/4`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ShardError {
    #[error("{0:?} is not a shard; write its number and how many there are, such as 1/4")]
    Malformed(String),
    #[error("a run has from 1 to {MOST_SHARDS} shards, not {0}")]
    Count(usize),
    #[error("there is no shard {0}; these are numbered from 1 to {count}", count = .0.count)]
    Index(Shard),
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Shard, ShardError> {
        let malformed = || ShardError::Malformed(text.to_owned());
        let number = |part: &str| part.trim().parse().map_err(|_| malformed());
        let (index, count) = text.split_once('/').ok_or_else(malformed)?;
        let shard = Shard { index: number(index)?, count: number(count)? };
        if !(1..=MOST_SHARDS).contains(&shard.count) {
            return Err(ShardError::Count(shard.count));
        }
        if !(1..=shard.count).contains(&shard.index) {
            return Err(ShardError::Index(shard));
        }
        Ok(shard)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Shard, ShardError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_reads_back_as_it_is_written() {
        let shard = Shard { index: 2, count: 4 };
        assert_eq!(shard.to_string(), "2/4");
        assert_eq!("2/4".parse(), Ok(shard));
    }

    #[test]
    fn a_bad_shard_says_what_is_wrong() {
        let error = |text: &str| text.parse::<Shard>().unwrap_err().to_string();
        assert_eq!(error("0/4"), "there is no shard 0/4; these are numbered from 1 to 4");
        assert_eq!(error("5/4"), "there is no shard 5/4; these are numbered from 1 to 4");
        assert_eq!(error("1/0"), "a run has from 1 to 10000 shards, not 0");
        for text in ["", "1", "a/b", "-1/4", "1/2/3"] {
            assert!(error(text).ends_with("such as 1/4"), "{text}");
        }
    }
}
