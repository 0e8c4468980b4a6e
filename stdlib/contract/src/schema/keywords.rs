//! Reading the keywords that hold no schema.

use std::collections::BTreeSet;

use serde_json::{Number, Value};

use super::{Bound, NumberRules, Pattern, Size, TextRules};
use crate::error::ContractError;
use crate::files::Node;
use crate::kinds::Kinds;

/// Keywords that constrain a value but aren't checked.
pub(super) const UNCHECKED: &[&str] = &[
    "$dynamicRef",
    "contains",
    "dependentRequired",
    "dependentSchemas",
    "format",
    "propertyNames",
    "unevaluatedItems",
    "unevaluatedProperties",
];

pub(super) fn has_any(schema: Node, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| schema.get(keyword).is_some())
}

pub(super) fn kinds(schema: Node) -> Result<Option<Kinds>, ContractError> {
    let Some(node) = schema.get("type") else { return Ok(None) };
    let names = node.value.as_array().filter(|names| !names.is_empty()).map_or(Ok(vec![node]), |_| node.items())?;
    names.into_iter().map(kind).collect::<Result<_, _>>().map(Some)
}

fn kind(name: Node) -> Result<Kinds, ContractError> {
    // YAML reads an unquoted `null` as the value.
    match name.value.as_str().or(name.value.is_null().then_some("null")) {
        Some("object") => Ok(Kinds::OBJECT),
        Some("array") => Ok(Kinds::LIST),
        Some("string") => Ok(Kinds::TEXT),
        Some("number") => Ok(Kinds::NUMBER),
        Some("integer") => Ok(Kinds::WHOLE),
        Some("boolean") => Ok(Kinds::BOOLEAN),
        Some("null") => Ok(Kinds::NULL),
        _ => Err(name.must_be("object, array, string, number, integer, boolean or null")),
    }
}

/// Also sees `allOf: [{ $ref: … }, { nullable: true }]`, which is how many files make a reference nullable.
pub(super) fn is_nullable(schema: Node) -> Result<bool, ContractError> {
    let only_says_so = |part: &Node| part.is_true("nullable") && !has_any(*part, &["type", "properties", "$ref"]);
    Ok(schema.is_true("nullable") || schema.items_of("allOf")?.iter().any(only_says_so))
}

pub(super) fn listed(schema: Node) -> Result<Option<Vec<Value>>, ContractError> {
    match (schema.get("const"), schema.get("enum")) {
        (Some(only), _) => Ok(Some(vec![only.value.clone()])),
        (None, Some(list)) => list.value.as_array().cloned().map(Some).ok_or_else(|| list.must_be("a list")),
        (None, None) => Ok(None),
    }
}

pub(super) fn required(schema: Node) -> Result<BTreeSet<String>, ContractError> {
    // `required: true` on a property is a common slip, and means nothing in OpenAPI.
    let Some(list) = schema.get("required").filter(|list| !list.value.is_boolean()) else { return Ok(BTreeSet::new()) };
    // YAML reads an unquoted `404` or `true` as text only where it is a key.
    let name = |item: Node| match item.value {
        Value::Number(_) | Value::Bool(_) | Value::Null => Ok(item.value.to_string()),
        _ => item.text().map(Into::into),
    };
    list.items()?.into_iter().map(name).collect()
}

pub(super) fn size(schema: Node, min: &str, max: &str) -> Result<Size, ContractError> {
    let count = |keyword, default| {
        let Some(node) = schema.get(keyword) else { return Ok(default) };
        let count = node.value.as_f64().filter(|count| *count >= 0.0 && count.fract() == 0.0);
        count.map(|count| count as usize).ok_or_else(|| node.must_be("a whole number, 0 or more"))
    };
    Ok(Size { min: count(min, 0)?, max: count(max, usize::MAX)? })
}

pub(super) fn text_rules(schema: Node) -> Result<Option<Box<TextRules>>, ContractError> {
    if !has_any(schema, &["minLength", "maxLength", "pattern"]) {
        return Ok(None);
    }
    let pattern = schema.get("pattern").map(Node::text).transpose()?.map(Pattern::new);
    Ok(Some(Box::new(TextRules { size: size(schema, "minLength", "maxLength")?, pattern })))
}

pub(super) fn number_rules(schema: Node) -> Result<Option<Box<NumberRules>>, ContractError> {
    let mut bounds = Vec::new();
    for (keyword, bound, exclusive_keyword, exclusive_bound) in [
        ("minimum", Bound::AtLeast, "exclusiveMinimum", Bound::Above),
        ("maximum", Bound::AtMost, "exclusiveMaximum", Bound::Below),
    ] {
        // The exclusive keyword is a flag in 3.0, and a bound of its own in 3.1.
        if let Some(limit) = schema.get(keyword) {
            bounds.push((if schema.is_true(exclusive_keyword) { exclusive_bound } else { bound }, number(limit)?));
        }
        if let Some(limit) = schema.get(exclusive_keyword).filter(|limit| !limit.value.is_boolean()) {
            bounds.push((exclusive_bound, number(limit)?));
        }
    }
    let multiple_of = match schema.get("multipleOf") {
        Some(step) if step.value.as_f64().is_some_and(|step| step > 0.0) => Some(number(step)?),
        Some(step) => return Err(step.must_be("a number above 0")),
        None => None,
    };
    Ok((!bounds.is_empty() || multiple_of.is_some()).then(|| Box::new(NumberRules { bounds, multiple_of })))
}

fn number(node: Node) -> Result<Number, ContractError> {
    node.value.as_number().cloned().ok_or_else(|| node.must_be("a number"))
}
