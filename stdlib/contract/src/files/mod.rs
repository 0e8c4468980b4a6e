//! The files of one contract, each read once.

mod node;
mod parse;
mod references;
mod survey;
mod yaml_value;

use std::collections::HashMap;

pub(crate) use node::{Node, NodeId};
use serde_json::Value;
use typed_arena::Arena;

use crate::error::ContractError;
use crate::limits::{MAX_EXPANDED_BYTES, MAX_FILES, MAX_NESTING};

/// What a value weighs besides its text.
const BYTES_PER_VALUE: usize = 16;

pub(crate) type Read<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

pub(crate) struct File {
    name: String,
    root: Value,
}

pub(crate) struct Files<'a> {
    read: Read<'a>,
    arena: &'a Arena<File>,
    roots: HashMap<String, Node<'a>>,
    /// The schemas that have an `$anchor`, by file and anchor.
    anchors: HashMap<(&'a str, &'a str), Node<'a>>,
    expanded_bytes: usize,
}

impl<'a> Files<'a> {
    pub(crate) fn new(read: Read<'a>, arena: &'a Arena<File>) -> Self {
        Self { read, arena, roots: HashMap::new(), anchors: HashMap::new(), expanded_bytes: 0 }
    }

    pub(crate) fn open(&mut self, name: &str) -> Result<Node<'a>, ContractError> {
        let name = without_dots(name);
        if let Some(root) = self.roots.get(&name) {
            return Ok(*root);
        }
        if self.roots.len() == MAX_FILES {
            return Err(ContractError::TooManyFiles { file: name });
        }
        let bytes = (self.read)(&name).map_err(|cause| ContractError::Read { file: name.clone(), cause })?;
        let file = &*self.arena.alloc(File { root: parse::parse(&name, &bytes)?, name: name.clone() });
        let root = Node { file, value: &file.root };
        self.take_stock(root, 1)?;
        self.check_weight(file)?;
        self.roots.insert(name, root);
        Ok(root)
    }

    fn check_weight(&self, file: &File) -> Result<(), ContractError> {
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            return Err(ContractError::TooLarge { file: file.name.clone() });
        }
        Ok(())
    }

    /// Weighs a value, and notes the anchors in it.
    fn take_stock(&mut self, node: Node<'a>, level: usize) -> Result<(), ContractError> {
        self.expanded_bytes += BYTES_PER_VALUE + node.value.as_str().map_or(0, str::len);
        if level > MAX_NESTING && (node.value.is_array() || node.value.is_object()) {
            return Err(ContractError::TooDeep { place: node.place() });
        }
        for value in node.value.as_array().into_iter().flatten() {
            self.take_stock(Node { value, ..node }, level + 1)?;
        }
        for (key, value) in node.value.as_object().into_iter().flatten() {
            self.expanded_bytes += key.len();
            if let ("$anchor", Some(anchor)) = (key.as_str(), value.as_str()) {
                self.anchors.insert((&node.file.name, anchor), node);
            }
            self.take_stock(Node { value, ..node }, level + 1)?;
        }
        Ok(())
    }
}

/// Gives each file one name. A `..` that leaves the project stays, for the reader to refuse.
fn without_dots(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}
