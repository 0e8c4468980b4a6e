//! Short ways to write lessons and maps.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use truetap_knowledge::{Lesson, Map, Passage, Visit};

pub fn day(number: i32) -> Date {
    date(2026, 1, 1) + number.days()
}

pub fn visit(page: &str, title: &str, controls: &[&str]) -> Lesson {
    let controls = controls.iter().map(|it| it.to_string()).collect();
    Lesson { visits: vec![Visit { page: page.into(), title: title.into(), controls }], ..Lesson::default() }
}

pub fn taps(passages: &[(&str, &str, &str)]) -> Lesson {
    let passages =
        passages.iter().map(|&(from, tap, to)| Passage { from: from.into(), tap: tap.into(), to: to.into() });
    Lesson { passages: passages.collect(), ..Lesson::default() }
}

pub fn taught(lessons: &[Lesson]) -> Map {
    let mut map = Map::default();
    lessons.iter().for_each(|lesson| map.learn(lesson, "first", true, day(0)));
    map
}

pub fn reloaded(map: &Map) -> Map {
    let folder = tempfile::tempdir().unwrap();
    map.save(&folder.path().join("map.toml")).unwrap();
    Map::load(&folder.path().join("map.toml")).unwrap()
}

/// The map after a later run of one case.
pub fn after(map: &Map, lesson: &Lesson, passed: bool, days: i32) -> Map {
    let mut map = reloaded(map);
    map.learn(lesson, "later", passed, day(days));
    map
}
