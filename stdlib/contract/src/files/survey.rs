//! Following every `$ref` of a contract, so that a bad one is found whichever request is mocked.

use std::collections::HashSet;

use serde_json::Value;

use super::{Files, Node};
use crate::error::ContractError;

/// Keywords that hold data, in which `$ref` is a key like any other.
const DATA: &[&str] = &["const", "default", "enum", "example", "examples", "links"];
/// Keywords whose own keys are names, so that a property may be called `default` or `$ref`.
const NAMED: &[&str] = &[
    "$defs",
    "callbacks",
    "definitions",
    "dependentSchemas",
    "encoding",
    "headers",
    "mapping",
    "parameters",
    "pathItems",
    "patternProperties",
    "properties",
    "requestBodies",
    "responses",
    "schemas",
    "securitySchemes",
    "webhooks",
];

impl<'a> Files<'a> {
    pub(crate) fn survey(&mut self, root: Node<'a>) -> Result<(), ContractError> {
        let (mut waiting, mut seen) = (vec![root], HashSet::new());
        while let Some(node) = waiting.pop() {
            match node.value {
                Value::Array(_) if seen.insert(node.id()) => waiting.extend(node.items()?),
                Value::Object(_) if seen.insert(node.id()) => {
                    waiting.extend(self.chain(node)?.get(1));
                    for (key, member) in node.members()? {
                        waiting.extend(parts(key, member)?);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// What to look into under a keyword.
fn parts<'a>(keyword: &str, node: Node<'a>) -> Result<Vec<Node<'a>>, ContractError> {
    if DATA.contains(&keyword) || keyword.starts_with("x-") {
        return Ok(Vec::new());
    }
    // Split contracts often keep a whole section in another file.
    let is_reference = node.get("$ref").is_some_and(|reference| reference.value.is_string());
    if NAMED.contains(&keyword) && node.value.is_object() && !is_reference {
        return Ok(node.members()?.into_iter().map(|(_, member)| member).collect());
    }
    Ok(vec![node])
}
