//! From a file's schemas to the graph. A queue stands in for recursion, since `$ref`s can go on for ever.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::keywords::{self, has_any};
use super::{Choice, Condition, Discriminator, ListRules, ObjectRules, Pattern, Schema, SchemaId, cycles, inheritance};
use crate::error::ContractError;
use crate::files::{Files, Node, NodeId};
use crate::kinds::Kinds;

const LIST_KEYWORDS: &[&str] = &["items", "prefixItems", "minItems", "maxItems", "uniqueItems"];
const OBJECT_KEYWORDS: &[&str] =
    &["properties", "required", "additionalProperties", "patternProperties", "minProperties", "maxProperties"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    V3_0,
    V3_1,
}

pub(crate) struct Compiler<'a> {
    pub(crate) files: Files<'a>,
    version: Version,
    /// `components/schemas`, which a discriminator may name.
    components: BTreeMap<&'a str, Node<'a>>,
    /// Where each schema is written, by its id.
    nodes: Vec<Node<'a>>,
    ids: HashMap<NodeId, SchemaId>,
    shared: HashSet<SchemaId>,
}

impl<'a> Compiler<'a> {
    pub(crate) fn new(files: Files<'a>, version: Version, components: BTreeMap<&'a str, Node<'a>>) -> Self {
        Self { files, version, components, nodes: Vec::new(), ids: HashMap::new(), shared: HashSet::new() }
    }

    /// The id that a schema will have in what [`Self::finish`] returns.
    pub(crate) fn id_of(&mut self, node: Node<'a>) -> SchemaId {
        if let Some(&id) = self.ids.get(&node.id()) {
            self.shared.insert(id);
            return id;
        }
        self.ids.insert(node.id(), self.nodes.len());
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub(crate) fn finish(mut self) -> Result<Vec<Schema>, ContractError> {
        // A cycle is an error even in a component that no reply uses.
        for component in self.components.clone().into_values() {
            self.id_of(component);
        }
        let mut schemas = Vec::new();
        while let Some(&node) = self.nodes.get(schemas.len()) {
            schemas.push(self.schema(node)?);
        }
        for &id in &self.shared {
            schemas[id].is_shared = true;
        }
        inheritance::settle(&mut schemas);
        match cycles::find(&schemas) {
            // The schemas that inheritance adds are written nowhere, and those before them name the place.
            Some(cycle) => {
                Err(Node::cycle(&cycle.iter().filter_map(|&id| self.nodes.get(id).copied()).collect::<Vec<_>>()))
            }
            None => Ok(schemas),
        }
    }

    fn schema(&mut self, node: Node<'a>) -> Result<Schema, ContractError> {
        if let Some(admits_all) = node.value.as_bool() {
            return Ok(Schema { admits_nothing: !admits_all, ..Schema::default() });
        }
        let mut schema = Schema {
            is_nullable: keywords::is_nullable(node.object()?)?,
            is_write_only: node.is_true("writeOnly"),
            ..Schema::default()
        };
        if let Some(reference) = node.get("$ref") {
            let target = self.files.resolve(reference)?;
            schema.all_of.push(self.id_of(target));
            if self.version == Version::V3_0 {
                return Ok(schema);
            }
        }
        schema.kinds = keywords::kinds(node)?;
        schema.is_nullable |= schema.kinds.is_some_and(|kinds| kinds.contains(Kinds::NULL));
        schema.is_partial = has_any(node, keywords::UNCHECKED);
        schema.listed = keywords::listed(node)?;
        schema.number = keywords::number_rules(node)?;
        schema.text = keywords::text_rules(node)?;
        schema.list = has_any(node, LIST_KEYWORDS).then(|| self.list_rules(node)).transpose()?;
        schema.object = has_any(node, OBJECT_KEYWORDS).then(|| self.object_rules(node)).transpose()?;
        schema.all_of.extend(self.children(node, "allOf")?);
        schema.choices = self.choices(node)?;
        schema.not = self.child(node, "not");
        schema.condition = self.child(node, "if").map(|test| {
            Box::new(Condition { test, then: self.child(node, "then"), otherwise: self.child(node, "else") })
        });
        Ok(schema)
    }

    fn child(&mut self, node: Node<'a>, keyword: &str) -> Option<SchemaId> {
        node.get(keyword).map(|child| self.id_of(child))
    }

    fn children(&mut self, node: Node<'a>, keyword: &str) -> Result<Vec<SchemaId>, ContractError> {
        Ok(node.items_of(keyword)?.into_iter().map(|child| self.id_of(child)).collect())
    }

    fn list_rules(&mut self, node: Node<'a>) -> Result<Box<ListRules>, ContractError> {
        // Generators still write a tuple as older JSON Schema did.
        let is_old_tuple = node.get("items").is_some_and(|items| items.value.is_array());
        let (prefix, rest) = if is_old_tuple { ("items", "additionalItems") } else { ("prefixItems", "items") };
        Ok(Box::new(ListRules {
            size: keywords::size(node, "minItems", "maxItems")?,
            is_unique: node.is_true("uniqueItems"),
            prefix: self.children(node, prefix)?,
            rest: self.child(node, rest),
        }))
    }

    fn object_rules(&mut self, node: Node<'a>) -> Result<Box<ObjectRules>, ContractError> {
        let (properties, patterns) =
            (self.files.section(node, "properties")?, self.files.section(node, "patternProperties")?);
        Ok(Box::new(ObjectRules {
            size: keywords::size(node, "minProperties", "maxProperties")?,
            required: keywords::required(node)?,
            properties: properties.into_iter().map(|(name, child)| (name.into(), self.id_of(child))).collect(),
            patterns: patterns.into_iter().map(|(source, child)| (Pattern::new(source), self.id_of(child))).collect(),
            additional: self.child(node, "additionalProperties"),
        }))
    }

    fn choices(&mut self, node: Node<'a>) -> Result<Vec<Choice>, ContractError> {
        let mut choices = Vec::new();
        for keyword in ["oneOf", "anyOf"] {
            let branches = node.items_of(keyword)?;
            if !branches.is_empty() {
                let discriminator = node.get("discriminator").filter(|_| choices.is_empty());
                choices.push(Choice {
                    discriminator: discriminator.map(|node| self.discriminator(node, &branches)).transpose()?,
                    branches: self.children(node, keyword)?,
                    is_one_of: keyword == "oneOf",
                });
            }
        }
        Ok(choices)
    }

    fn discriminator(&mut self, node: Node<'a>, branches: &[Node<'a>]) -> Result<Discriminator, ContractError> {
        let mut tags = Vec::new();
        for (tag, target) in self.files.section(node, "mapping")? {
            let named = self.components.get(target.text()?).copied();
            let target = named.map_or_else(|| self.files.resolve(target), Ok)?;
            tags.push((tag.into(), self.id_of(target)));
        }
        let mapped: HashSet<SchemaId> = tags.iter().map(|(_, id)| *id).collect();
        let references: Vec<_> = branches.iter().filter_map(|branch| branch.get("$ref")).collect();
        for &reference in &references {
            let target = self.files.resolve(reference)?;
            let id = self.id_of(target);
            if !mapped.contains(&id) {
                tags.push((schema_name(reference.text()?).into(), id));
            }
        }
        let property = node.needs("propertyName")?.text()?.into();
        Ok(Discriminator { property, tags, is_complete: references.len() == branches.len() })
    }
}

/// `Cat`, from `#/components/schemas/Cat` or `pets/Cat.yaml`.
fn schema_name(reference: &str) -> &str {
    let last = reference.rsplit(['/', '#']).next().unwrap_or(reference);
    if reference.contains('#') { last } else { last.rsplit_once('.').map_or(last, |(stem, _)| stem) }
}
