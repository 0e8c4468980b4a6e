//! What schemas joined by `allOf` and `$ref` mean for each other.

use std::collections::HashSet;

use super::{Schema, SchemaId};

/// Each schema looks through its whole family, so the size of one is bounded.
const MAX_FAMILY: usize = 256;

pub(super) fn settle(schemas: &mut Vec<Schema>) {
    waive_write_only(schemas);
    let has_discriminator = |schema: &Schema| schema.choices.iter().any(|choice| choice.discriminator.is_some());
    for parent in 0..schemas.len() {
        if has_discriminator(&schemas[parent]) {
            trust_listed_tags(schemas, parent);
            inherit_without_choice(schemas, parent);
        }
    }
}

/// A schema and those that it includes.
fn family(schemas: &[Schema], id: SchemaId) -> Vec<SchemaId> {
    let (mut members, mut next) = (vec![id], 0);
    while let Some(&member) = members.get(next) {
        for part in schemas[member].all_of.iter().take(MAX_FAMILY - members.len()) {
            if !members.contains(part) {
                members.push(*part);
            }
        }
        next += 1;
    }
    members
}

/// A reply never has a `writeOnly` field, even if one schema requires it and another describes it.
fn waive_write_only(schemas: &mut [Schema]) {
    let is_write_only = |id| family(schemas, id).into_iter().any(|member| schemas[member].is_write_only);
    let write_only: Vec<Vec<String>> = schemas
        .iter()
        .map(|schema| schema.object.iter().flat_map(|object| &object.properties))
        .map(|properties| properties.filter(|(_, id)| is_write_only(**id)).map(|(name, _)| name.clone()).collect())
        .collect();
    for id in 0..schemas.len() {
        let members = family(schemas, id);
        let names: Vec<_> = members.iter().flat_map(|&member| &write_only[member]).take(MAX_FAMILY).collect();
        for &member in &members {
            if let Some(object) = &mut schemas[member].object {
                names.iter().for_each(|name| _ = object.required.remove(*name));
            }
        }
    }
}

/// Many files have `enum: [cat]` in a schema named `Cat`, and no mapping. The branches then say which tags exist.
fn trust_listed_tags(schemas: &mut [Schema], parent: SchemaId) {
    let choice = &schemas[parent].choices[0];
    let Some(discriminator) = &choice.discriminator else { return };
    let members = choice.branches.iter().flat_map(|&branch| family(schemas, branch));
    let are_listed = members
        .filter_map(|member| schemas[member].object.as_ref()?.properties.get(&discriminator.property))
        .flat_map(|&property| family(schemas, property))
        .any(|member| schemas[member].listed.is_some());
    if let Some(discriminator) = &mut schemas[parent].choices[0].discriminator {
        discriminator.is_complete &= !are_listed;
    }
}

/// In `Pet: oneOf [Cat]` with a discriminator, and `Cat: allOf [Pet]`, a cat takes a pet's fields but is not
/// chosen again. So the parent's fields move to a schema of their own, which its children include instead.
fn inherit_without_choice(schemas: &mut Vec<Schema>, parent: SchemaId) {
    let candidates: HashSet<_> = schemas[parent].choices[0].candidates().collect();
    let descendants: HashSet<_> = candidates.into_iter().flat_map(|child| family(schemas, child)).collect();
    if !descendants.contains(&parent) {
        return;
    }
    let (base, mut fields) = (schemas.len(), std::mem::take(&mut schemas[parent]));
    let mut choices = std::mem::take(&mut fields.choices);
    let redirect = |link: &mut SchemaId| *link = if *link == parent { base } else { *link };
    for descendant in descendants {
        schemas[descendant].all_of.iter_mut().for_each(redirect);
    }
    let tags = choices.iter_mut().filter_map(|choice| choice.discriminator.as_mut()).flat_map(|found| &mut found.tags);
    tags.for_each(|(_, schema)| redirect(schema));
    schemas[parent] =
        Schema { is_nullable: fields.is_nullable, is_shared: true, all_of: vec![base], choices, ..Schema::default() };
    schemas.push(Schema { is_shared: true, ..fields });
}
