//! From a `$ref` to what it points at.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use super::{BYTES_PER_VALUE, Files, Node};
use crate::error::ContractError;
use crate::limits::MAX_REF_CHAIN;

/// A longer cycle is named by its start and its end.
const MAX_NAMED_PLACES: usize = 12;

impl<'a> Files<'a> {
    /// What the text at `reference` points at.
    pub(crate) fn resolve(&mut self, reference: Node<'a>) -> Result<Node<'a>, ContractError> {
        let text = reference.text()?;
        let (path, fragment) = text.split_once('#').unwrap_or((text, ""));
        let path = percent_decode_str(path.trim()).decode_utf8_lossy().replace('\\', "/");
        if is_remote(&path) {
            return Err(ContractError::RemoteRef { place: reference.place(), reference: text.into() });
        }
        let root = self
            .open(&beside(&reference.file.name, &path))
            .map_err(|cause| ContractError::ReferredFile { place: reference.place(), cause: cause.into() })?;
        // Many files leave a `%` in a name unescaped.
        [&percent_decode_str(fragment).decode_utf8_lossy(), fragment]
            .into_iter()
            .find_map(|fragment| {
                let pointed_at = root.value.pointer(fragment).map(|value| Node { value, ..root });
                pointed_at.or_else(|| self.anchors.get(&(root.file.name.as_str(), fragment)).copied())
            })
            .ok_or_else(|| ContractError::DanglingRef { place: reference.place(), reference: text.into() })
    }

    /// `start`, and all that `$ref`s in a row lead to.
    pub(crate) fn chain(&mut self, start: Node<'a>) -> Result<Vec<Node<'a>>, ContractError> {
        let (mut chain, mut last) = (vec![start], start);
        while let Some(reference) = last.reference() {
            last = self.resolve(reference)?;
            if let Some(at) = chain.iter().position(|node| node.id() == last.id()) {
                return Err(Node::cycle(&chain[at..]));
            }
            if chain.len() > MAX_REF_CHAIN {
                return Err(ContractError::LongChain { place: start.place() });
            }
            chain.push(last);
        }
        Ok(chain)
    }

    /// Where `$ref`s in a row end.
    pub(crate) fn follow(&mut self, start: Node<'a>) -> Result<Node<'a>, ContractError> {
        Ok(self.chain(start)?.pop().unwrap_or(start))
    }

    /// The members of the object under `key`, if there is one. Split contracts often keep them in another file.
    pub(crate) fn section(&mut self, node: Node<'a>, key: &str) -> Result<BTreeMap<&'a str, Node<'a>>, ContractError> {
        let mut members = BTreeMap::new();
        let Some(section) = node.get(key) else { return Ok(members) };
        for layer in self.chain(section)?.into_iter().rev() {
            members.extend(
                layer.members()?.into_iter().filter(|(name, _)| *name != "$ref" || layer.reference().is_none()),
            );
        }
        // Each user of a shared section keeps a copy of its names.
        self.expanded_bytes += members.keys().map(|name| BYTES_PER_VALUE + name.len()).sum::<usize>();
        self.check_weight(node.file)?;
        Ok(members)
    }
}

impl Node<'_> {
    /// The error for nodes that each lead to the next, and the last to the first.
    pub(crate) fn cycle(nodes: &[Self]) -> ContractError {
        let mut places: Vec<_> = nodes.iter().take(MAX_NAMED_PLACES).map(|node| node.place()).collect();
        places.extend((nodes.len() > MAX_NAMED_PLACES).then(|| format!("{} more", nodes.len() - MAX_NAMED_PLACES)));
        places.extend(places.first().cloned());
        ContractError::Cycle { places }
    }
}

/// Whether it has a scheme or a host.
fn is_remote(path: &str) -> bool {
    path.starts_with("//") || path.split('/').next().is_some_and(|first| first.contains(':'))
}

fn beside(file: &str, path: &str) -> String {
    match file.rsplit_once('/') {
        _ if path.is_empty() => file.into(),
        Some((folder, _)) if !path.starts_with('/') => format!("{folder}/{path}"),
        _ => path.into(),
    }
}
