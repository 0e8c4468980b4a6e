//! Schemas, read into a graph whose links are indices.

mod compile;
mod cycles;
mod inheritance;
mod keywords;
mod pattern;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use compile::{Compiler, Version};
pub(crate) use pattern::Pattern;
use serde_json::{Number, Value};

use crate::kinds::Kinds;

pub(crate) type SchemaId = usize;

/// The default admits everything. Rules that few schemas have are boxed, since a contract may have a great many.
#[derive(Debug, Default)]
pub(crate) struct Schema {
    /// The schema `false`.
    pub(crate) admits_nothing: bool,
    /// Null conforms, whatever the other keywords say.
    pub(crate) is_nullable: bool,
    pub(crate) is_write_only: bool,
    /// It has a keyword that isn't checked, so a value that passes may yet not conform.
    pub(crate) is_partial: bool,
    /// Several schemas lead here, so a check may come by more than once for one value.
    pub(crate) is_shared: bool,
    pub(crate) kinds: Option<Kinds>,
    /// From `enum` or `const`.
    pub(crate) listed: Option<Vec<Value>>,
    pub(crate) number: Option<Box<NumberRules>>,
    pub(crate) text: Option<Box<TextRules>>,
    pub(crate) list: Option<Box<ListRules>>,
    pub(crate) object: Option<Box<ObjectRules>>,
    /// From `allOf` and `$ref`.
    pub(crate) all_of: Vec<SchemaId>,
    /// From `oneOf` and `anyOf`.
    pub(crate) choices: Vec<Choice>,
    pub(crate) not: Option<SchemaId>,
    pub(crate) condition: Option<Box<Condition>>,
}

#[derive(Debug)]
pub(crate) struct NumberRules {
    pub(crate) bounds: Vec<(Bound, Number)>,
    pub(crate) multiple_of: Option<Number>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Bound {
    AtLeast,
    Above,
    AtMost,
    Below,
}

#[derive(Debug)]
pub(crate) struct Size {
    pub(crate) min: usize,
    pub(crate) max: usize,
}

#[derive(Debug)]
pub(crate) struct TextRules {
    pub(crate) size: Size,
    pub(crate) pattern: Option<Pattern>,
}

#[derive(Debug)]
pub(crate) struct ListRules {
    pub(crate) size: Size,
    pub(crate) is_unique: bool,
    pub(crate) prefix: Vec<SchemaId>,
    pub(crate) rest: Option<SchemaId>,
}

#[derive(Debug)]
pub(crate) struct ObjectRules {
    pub(crate) size: Size,
    pub(crate) required: BTreeSet<String>,
    pub(crate) properties: BTreeMap<String, SchemaId>,
    pub(crate) patterns: Vec<(Pattern, SchemaId)>,
    pub(crate) additional: Option<SchemaId>,
}

#[derive(Debug)]
pub(crate) struct Choice {
    pub(crate) branches: Vec<SchemaId>,
    pub(crate) is_one_of: bool,
    pub(crate) discriminator: Option<Discriminator>,
}

#[derive(Debug)]
pub(crate) struct Discriminator {
    pub(crate) property: String,
    /// Each tag, as JSON text, with its schema.
    pub(crate) tags: Vec<(Value, SchemaId)>,
    /// Whether any other tag is wrong.
    pub(crate) is_complete: bool,
}

#[derive(Debug)]
pub(crate) struct Condition {
    pub(crate) test: SchemaId,
    pub(crate) then: Option<SchemaId>,
    pub(crate) otherwise: Option<SchemaId>,
}

impl Choice {
    /// The branches, and whatever else a tag may pick.
    fn candidates(&self) -> impl Iterator<Item = SchemaId> {
        let tags = self.discriminator.iter().flat_map(|discriminator| &discriminator.tags);
        self.branches.iter().copied().chain(tags.map(|(_, schema)| *schema))
    }
}
