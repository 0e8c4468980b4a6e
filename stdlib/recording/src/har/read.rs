//! Reading a HAR file one entry at a time, so that it is never in memory twice.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader};

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use truetap_types::{PathError, Root};

use super::convert::{HarEntry, Source};
use super::{MAX_ENTRIES, MAX_RECORDING_BYTES, decoded};
use crate::{Entry, Making, Recording, RecordingError};

impl Recording {
    /// `name` is relative to the project's root.
    pub fn load(root: &Root, name: &str) -> Result<Recording, RecordingError> {
        let unreadable = |source| PathError::Unreadable { path: name.to_owned(), source };
        let mut file = BufReader::new(File::open(root.file(name, MAX_RECORDING_BYTES)?).map_err(unreadable)?);
        if file.fill_buf().map_err(unreadable)?.starts_with(b"PK\x03\x04") {
            return Err(RecordingError::Zipped(name.to_owned()));
        }
        let mut log = Log { source: Source::new(root, name), entries: None, making: None };
        let mut json = serde_json::Deserializer::from_reader(decoded(file));
        let read = Part::Top(&mut log).deserialize(&mut json).and_then(|()| json.end());
        read.map_err(|error| RecordingError::of_json(name, "a HAR file", &error))?;
        RecordingError::unless_readable(name, log.making.as_ref().map_or(0, |making| making.format))?;
        Ok(Recording::new(log.entries.unwrap_or_default(), log.making))
    }
}

struct Log<'a> {
    source: Source<'a>,
    entries: Option<Vec<Entry>>,
    making: Option<Making>,
}

/// A place in the file on the way to its entries.
enum Part<'l, 'a> {
    Top(&'l mut Log<'a>),
    Log(&'l mut Log<'a>),
    Entries(&'l mut Log<'a>),
}

impl<'de> DeserializeSeed<'de> for Part<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        match self {
            Part::Entries(_) => json.deserialize_seq(self),
            Part::Top(_) | Part::Log(_) => json.deserialize_map(self),
        }
    }
}

impl<'de> Visitor<'de> for Part<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Part::Top(_) => "an object with a `log`",
            Part::Log(_) => "an object with `entries`",
            Part::Entries(_) => "a list of entries",
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let is_top = matches!(self, Part::Top(_));
        let (Part::Top(log) | Part::Log(log) | Part::Entries(log)) = self;
        while let Some(key) = map.next_key::<String>()? {
            match (is_top, key.as_str()) {
                (true, "log") => map.next_value_seed(Part::Log(log))?,
                (false, "entries") => map.next_value_seed(Part::Entries(log))?,
                (false, "_truetap") => log.making = Some(map.next_value()?),
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        log.entries.as_ref().map(drop).ok_or_else(|| Error::missing_field(if is_top { "log" } else { "entries" }))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (Part::Top(log) | Part::Log(log) | Part::Entries(log)) = self;
        let (mut entries, mut number) = (Vec::new(), 0);
        while let Some(entry) = list.next_element::<HarEntry>()? {
            number += 1;
            if number > MAX_ENTRIES {
                return Err(Error::custom(format!("it has more than the limit of {MAX_ENTRIES} entries")));
            }
            let earlier_ms = entries.last().map_or(0, |entry: &Entry| entry.started_ms);
            let entry = entry.into_entry(&log.source, earlier_ms);
            entries.extend(entry.map_err(|problem| Error::custom(format!("in entry {number}, {problem}")))?);
        }
        log.entries = Some(entries);
        Ok(())
    }
}
