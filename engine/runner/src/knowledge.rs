//! `knowledge/`: the business's notes, and the map that passing cases teach.

use std::path::PathBuf;

use parking_lot::Mutex;
use truetap_knowledge::{KnowledgeError, Lesson, Map};

use crate::Plan;
use crate::healing::lock_memory;

const FOLDER: &str = "knowledge";

fn today() -> jiff::civil::Date {
    jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date()
}

impl Plan {
    fn map_file(&self, platform: &str) -> Result<PathBuf, String> {
        self.project.root.resolve(&format!("{FOLDER}/learned/{platform}.toml")).map_err(|error| error.to_string())
    }

    /// Without what has expired.
    pub fn map(&self, platform: &str) -> Result<Map, String> {
        let mut map = Map::load(&self.map_file(platform)?).map_err(|error| error.to_string())?;
        map.expire(today());
        Ok(map)
    }

    /// Only a model uses what is learned, so a project with neither one nor the folder is spared the file.
    pub(crate) fn learns(&self) -> bool {
        self.counsel.is_some() || self.project.root.path().join(FOLDER).is_dir()
    }
}

/// Those of one run, each with its case's order and name, and whether that passed.
#[derive(Default)]
pub(crate) struct Lessons(Mutex<Vec<(usize, String, bool, Lesson)>>);

impl Lessons {
    pub fn add(&self, order: usize, case: &str, passed: bool, lesson: Lesson) {
        self.0.lock().push((order, case.to_owned(), passed, lesson));
    }

    pub fn save(&self, plan: &Plan, platform: &str) -> Result<(), String> {
        let mut lessons = std::mem::take(&mut *self.0.lock());
        if lessons.is_empty() {
            return Ok(());
        }
        lessons.sort_by_key(|(order, ..)| *order);
        let _lock = lock_memory(&plan.project.root);
        let mut map = plan.map(platform)?;
        lessons.iter().for_each(|(_, case, passed, lesson)| map.learn(lesson, case, *passed, today()));
        map.save(&plan.map_file(platform)?).map_err(|error: KnowledgeError| error.to_string())
    }
}
