//! The traits by which an element is known again once its target no longer names it.

use serde::{Deserialize, Serialize};

/// Whatever is not known is empty.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprint {
    /// As messages call it: `button`, `field`.
    pub role: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// The platform's own name for its kind: a tag or a widget class.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test_id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// What it stands for: its name in a form, with any fixed value; or else what it controls or does.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub classes: String,
    /// Where it leads.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub address: String,
    /// Its place in the tree: from its row if it has one, and else from the top.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// The same from the nearest element that has an id.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub short_path: String,
    /// The words of its row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub row: Vec<String>,
    /// It is one of a list, and its label is what tells it from the others.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_item: bool,
    /// The page's, and that of the section or dialog that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headings: Option<[String; 2]>,
    /// The words around it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub neighbours: String,
    /// The labels of the controls before and after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub between: Option<[String; 2]>,
    /// A digest of its styling.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub look: String,
    /// On the whole page, however that is scrolled.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub rect: Option<[i32; 4]>,
}

/// What an element can stand in for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Field,
    Toggle,
    Control,
    Text,
}

impl Family {
    pub fn of(role: &str) -> Family {
        match role {
            "field" | "search box" | "select" | "listbox" | "slider" | "file field" => Family::Field,
            "checkbox" | "radio" | "switch" => Family::Toggle,
            "button" | "link" | "tab" | "menu item" | "option" | "clickable" => Family::Control,
            _ => Family::Text,
        }
    }
}

impl Fingerprint {
    pub fn family(&self) -> Family {
        Family::of(&self.role)
    }

    /// `button "Pay"`.
    pub fn describe(&self) -> String {
        let markup =
            [("#", &self.test_id), ("#", &self.id), (".", &self.classes)].into_iter().find(|it| !it.1.is_empty());
        match (self.label.as_str(), markup) {
            ("", Some((sign, name))) => format!("{} <{}{sign}{}>", self.role, self.kind, name.replace(' ', ".")),
            ("", None) => format!("{} <{}>", self.role, self.kind),
            (label, _) => format!("{} {label:?}", self.role),
        }
    }

    /// Changes every text that has come from the page.
    pub fn rewrite(&mut self, change: impl Fn(&str) -> String) {
        let own =
            [&mut self.label, &mut self.test_id, &mut self.id, &mut self.name, &mut self.classes, &mut self.address];
        let around = self.row.iter_mut().chain(self.between.iter_mut().chain(&mut self.headings).flatten());
        own.into_iter()
            .chain(around)
            .chain([&mut self.neighbours, &mut self.short_path])
            .for_each(|text| *text = change(text));
    }
}
