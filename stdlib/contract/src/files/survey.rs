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
                        if NAMED.contains(&key) && member.value.is_object() {
                            waiting.extend(self.section(node, key)?.into_values());
                        } else if !DATA.contains(&key) && !key.starts_with("x-") {
                            waiting.push(member);
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
