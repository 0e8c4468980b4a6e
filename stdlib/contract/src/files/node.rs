//! A value within a file, which can say where it is.

use serde_json::Value;

use super::File;
use crate::error::ContractError;
use crate::mismatch::quoted_or_kind;

/// A value's address, which tells it from equal values elsewhere.
pub(crate) type NodeId = *const Value;

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(super) file: &'a File,
    pub(crate) value: &'a Value,
}

impl<'a> Node<'a> {
    pub(crate) fn id(self) -> NodeId {
        self.value
    }

    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.value.get(key).map(|value| Self { value, ..self })
    }

    /// Its `$ref`, unless that is the schema of a field with this name.
    pub(crate) fn reference(self) -> Option<Self> {
        self.get("$ref").filter(|reference| !reference.value.is_object() && !reference.value.is_boolean())
    }

    pub(crate) fn is_true(self, key: &str) -> bool {
        self.value.get(key) == Some(&Value::Bool(true))
    }

    pub(crate) fn text(self) -> Result<&'a str, ContractError> {
        self.value.as_str().ok_or_else(|| self.must_be("text"))
    }

    pub(crate) fn items(self) -> Result<Vec<Self>, ContractError> {
        let items = self.value.as_array().ok_or_else(|| self.must_be("a list"))?;
        Ok(items.iter().map(|value| Self { value, ..self }).collect())
    }

    pub(crate) fn members(self) -> Result<Vec<(&'a str, Self)>, ContractError> {
        let members = self.value.as_object().ok_or_else(|| self.must_be("an object"))?;
        Ok(members.iter().map(|(key, value)| (key.as_str(), Self { value, ..self })).collect())
    }

    /// The items of the list under `key`, if there is one.
    pub(crate) fn items_of(self, key: &str) -> Result<Vec<Self>, ContractError> {
        self.get(key).map_or(Ok(Vec::new()), Self::items)
    }

    pub(crate) fn object(self) -> Result<Self, ContractError> {
        if self.value.is_object() { Ok(self) } else { Err(self.must_be("an object")) }
    }

    pub(crate) fn needs(self, key: &'static str) -> Result<Self, ContractError> {
        self.object()?.get(key).ok_or_else(|| ContractError::Incomplete { place: self.place(), key })
    }

    pub(crate) fn must_be(self, wanted: &'static str) -> ContractError {
        ContractError::Value { place: self.place(), wanted, found: quoted_or_kind(self.value) }
    }

    /// The file and the JSON pointer. It searches the file, so that only errors pay for places.
    pub(crate) fn place(self) -> String {
        match pointer_to(self.value, &self.file.root).filter(|pointer| !pointer.is_empty()) {
            Some(pointer) => format!("{}#{pointer}", self.file.name),
            None => self.file.name.clone(),
        }
    }
}

fn pointer_to(wanted: &Value, within: &Value) -> Option<String> {
    match within {
        _ if std::ptr::eq(wanted, within) => Some(String::new()),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| Some(format!("/{index}{}", pointer_to(wanted, item)?)))
        }
        Value::Object(members) => members.iter().find_map(|(key, member)| {
            pointer_to(wanted, member).map(|rest| format!("/{}{rest}", key.replace('~', "~0").replace('/', "~1")))
        }),
        _ => None,
    }
}
