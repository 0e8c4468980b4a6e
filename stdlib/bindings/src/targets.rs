//! Targets as scripts write them.

use serde_json::Value;
use truetap_locate::role_names;
use truetap_types::{Point, Query, Relation, Target, did_you_mean};

use crate::arguments::{Argument, Options, Parsed};

const LONGEST_WORDS: usize = 1000;
const MOST_ANCHORS: usize = 8;

fn words(text: String) -> Parsed<String> {
    match text.trim() {
        "" => Err("a target can't be empty".to_owned()),
        trimmed if trimmed.chars().count() > LONGEST_WORDS => {
            Err(format!("a target is limited to {LONGEST_WORDS} characters"))
        }
        trimmed => Ok(trimmed.to_owned()),
    }
}

fn anchors_in(target: &Target) -> usize {
    match target {
        Target::Words(_) => 0,
        Target::Query(query) => query.relations.iter().map(|(_, anchor)| 1 + anchors_in(anchor)).sum(),
    }
}

impl Argument for Target {
    const KIND: &'static str = "a target: words or a map";

    fn read(value: &Value) -> Parsed<Option<Target>> {
        let Some(map) = value.as_object() else {
            return String::read(value)?.map(|text| words(text).map(Target::Words)).transpose();
        };
        let mut keys = Options::new(map.clone());
        let mut query = Query::default();
        query.text = keys.take("text")?.map(words).transpose()?;
        (query.role, query.id, query.css, query.xpath) =
            (keys.take("role")?, keys.take("id")?, keys.take("css")?, keys.take("xpath")?);
        query.image = keys.take("image")?;
        let names_something = query != Query::default();
        query.nth = keys.take("nth")?;
        for relation in Relation::ALL {
            query.relations.extend(keys.take(relation.key())?.map(|anchor| (relation, anchor)));
        }
        query.at = match keys.take::<Vec<f64>>("at")?.as_deref() {
            Some(&[x, y]) if map.len() == 1 => Some(Point { x, y }),
            Some(_) => return Err("`at` is [x, y], and stands alone in its map".to_owned()),
            None => None,
        };
        keys.finish("a key of a target")?;

        if let Some(role) = query.role.as_ref().filter(|role| !role_names().contains(&role.to_lowercase().as_str())) {
            return Err(format!("{role:?} is not a role; {}", did_you_mean(role, &role_names())));
        }
        if query.nth == Some(0) {
            return Err("`nth` counts from 1, or from -1 for the last".to_owned());
        }
        if !names_something && query.at.is_none() {
            return Err("a target's map needs `text`, `role`, `id`, `css`, `xpath`, `image` or `at`".to_owned());
        }
        let target = Target::from(query);
        if anchors_in(&target) > MOST_ANCHORS {
            return Err(format!("a target is limited to {MOST_ANCHORS} others that narrow it"));
        }
        Ok(Some(target))
    }
}
