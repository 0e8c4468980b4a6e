//! A place within a JSON value.

use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Turn {
    Key(String),
    Item(usize),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Default)]
pub struct Path(pub Vec<Turn>);

impl Path {
    pub fn key(&self, key: &str) -> Path {
        Path([&self.0[..], &[Turn::Key(key.to_owned())]].concat())
    }

    pub fn item(&self, index: usize) -> Path {
        Path([&self.0[..], &[Turn::Item(index)]].concat())
    }

    pub fn parent(&self) -> Option<Path> {
        self.0.split_last().map(|(_, above)| Path(above.to_vec()))
    }

    /// Its last key, or nothing for the whole value or an item.
    pub fn name(&self) -> &str {
        if let Some(Turn::Key(key)) = self.0.last() { key } else { "" }
    }

    pub fn keys(&self) -> Vec<&str> {
        self.0.iter().filter_map(|turn| if let Turn::Key(key) = turn { Some(key.as_str()) } else { None }).collect()
    }

    /// A path is within itself.
    pub fn is_within(&self, outer: &Path) -> bool {
        self.0.starts_with(&outer.0)
    }

    pub fn overlaps(&self, other: &Path) -> bool {
        self.is_within(other) || other.is_within(self)
    }
}

/// All the items of a list read the same, so that what befalls each is said once.
impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let turns = self.0.iter().enumerate().map(|(depth, turn)| match turn {
            Turn::Key(key) if depth == 0 => key.clone(),
            Turn::Key(key) => format!(".{key}"),
            Turn::Item(_) => "[]".to_owned(),
        });
        match self.0.is_empty() {
            true => formatter.write_str("the reply"),
            false => write!(formatter, "`{}`", turns.collect::<String>()),
        }
    }
}
