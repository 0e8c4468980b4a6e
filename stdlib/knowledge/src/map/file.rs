//! The map's TOML file.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use truetap_types::{text_of_file, write_atomically};

use super::{Destination, Map, Page, Stamp, Tap};
use crate::page_key;

const FORMAT: u32 = 1;
const MAX_FILE_BYTES: u64 = 256 << 20;
const HEADING: &str =
    "# The pages and routes seen in cases that passed. Truetap writes this file; it is safe to delete.\n";

#[derive(Debug, thiserror::Error)]
pub enum KnowledgeError {
    #[error("can't read {}: {source}", file.display())]
    Unreadable { file: PathBuf, source: io::Error },
    #[error("{} can't be used ({why}); mend it, or delete it to have it learned again", file.display())]
    Spoilt { file: PathBuf, why: String },
    #[error("{} has format {format}, from a newer Truetap", file.display())]
    Newer { file: PathBuf, format: u32 },
    #[error("can't write {}: {source}", file.display())]
    Unwritable { file: PathBuf, source: io::Error },
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

/// An unknown key is refused, since the next save would lose it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    format: u32,
    #[serde(default, rename = "page", skip_serializing_if = "Vec::is_empty")]
    pages: Vec<PageTable>,
    #[serde(default, rename = "route", skip_serializing_if = "Vec::is_empty")]
    routes: Vec<RouteTable>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PageTable {
    path: String,
    #[serde(default)]
    title: String,
    source: String,
    date: Date,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    controls: BTreeMap<String, Date>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RouteTable {
    from: String,
    tap: String,
    to: String,
    source: String,
    date: Date,
}

impl Map {
    /// A missing or blank file is an empty map.
    pub fn load(file: &Path) -> Result<Map, KnowledgeError> {
        let spoilt = |why: String| KnowledgeError::Spoilt { file: file.to_owned(), why };
        let bytes = match read(file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            bytes => bytes.map_err(|source| KnowledgeError::Unreadable { file: file.to_owned(), source })?,
        };
        let text = text_of_file("", &bytes).map_err(|_| spoilt("it is not UTF-8 text".to_owned()))?;
        if text.trim().is_empty() {
            return Ok(Map::default());
        }
        let placed = |error: toml::de::Error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            spoilt(match text.lines().position(|line| line.starts_with("<<<<<<<")) {
                Some(marker) => format!("it has merge markers at line {}", marker + 1),
                None => format!("line {line}: {}", error.message().trim()),
            })
        };
        match toml::from_str(&text).map_err(placed)? {
            Header { format } if format > FORMAT => Err(KnowledgeError::Newer { file: file.to_owned(), format }),
            _ => toml::from_str(&text).map(Tables::into_map).map_err(placed),
        }
    }

    /// Leaves alone a file that says the same already, or that can't be loaded.
    pub fn save(&self, file: &Path) -> Result<(), KnowledgeError> {
        if Map::load(file)? == *self {
            return Ok(());
        }
        toml::to_string(&Tables::of(self))
            .map_err(io::Error::other)
            .and_then(|text| write_atomically(file, |file| write!(file, "{HEADING}{text}")))
            .map_err(|source| KnowledgeError::Unwritable { file: file.to_owned(), source })
    }
}

fn read(file: &Path) -> io::Result<Vec<u8>> {
    match file.metadata()? {
        about if !about.is_file() => Err(io::Error::other("it is not a file")),
        about if about.len() > MAX_FILE_BYTES => {
            Err(io::Error::other(format!("it is larger than the limit of {} MB", MAX_FILE_BYTES >> 20)))
        }
        _ => std::fs::read(file),
    }
}

impl Tables {
    fn of(map: &Map) -> Tables {
        let pages = map.pages.clone().into_iter().map(|(path, Page { title, controls, stamp })| PageTable {
            path,
            title,
            source: stamp.source,
            date: stamp.date,
            controls,
        });
        let routes = map.routes().map(|it| RouteTable {
            from: it.from,
            tap: it.tap,
            to: it.to,
            source: it.source,
            date: it.date,
        });
        Tables { format: FORMAT, pages: pages.collect(), routes: routes.collect() }
    }

    /// A merge may leave an entry twice; the later one counts.
    fn into_map(mut self) -> Map {
        self.pages.sort_by_key(|it| it.date);
        self.routes.sort_by_key(|it| it.date);
        let pages = self.pages.into_iter().map(|PageTable { path, title, source, date, controls }| {
            (page_key(&path), Page { title, controls, stamp: Stamp { source, date } })
        });
        let routes = self.routes.into_iter().map(|RouteTable { from, tap, to, source, date }| {
            let destination = Destination { page: page_key(&to), stamp: Stamp { source, date } };
            (Tap { page: page_key(&from), target: tap }, destination)
        });
        let routes = routes.filter(|(tap, to)| tap.page != to.page);
        Map { pages: pages.collect(), routes: routes.collect(), ..Map::default() }
    }
}
