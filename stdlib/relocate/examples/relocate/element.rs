//! An element as the Similo data has it.

use serde::Deserialize;
use truetap_relocate::Remembered;
use truetap_types::Fingerprint;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Element {
    tag: String,
    id: String,
    name: String,
    class: String,
    href: String,
    alt: String,
    text: String,
    xpath: String,
    idxpath: String,
    neighbour_text: String,
    is_button: bool,
    #[serde(rename = "box")]
    rect: Option<[f64; 4]>,
}

impl Element {
    pub fn fingerprint(&self) -> Fingerprint {
        let role = match self.tag.as_str() {
            "a" => "link",
            "input" | "select" | "textarea" if !self.is_button => "field",
            "button" | "input" => "button",
            _ => "text",
        };
        // The Wayback Machine puts its own address and a date before each link.
        let archived = self.href.split_once("/web/").and_then(|(_, rest)| rest.split_once('/'));
        let archived = archived.filter(|(date, _)| date.starts_with(|it: char| it.is_ascii_digit()));
        Fingerprint {
            role: role.to_owned(),
            label: if self.text.is_empty() { self.alt.clone() } else { self.text.clone() },
            kind: self.tag.clone(),
            id: self.id.clone(),
            name: self.name.clone(),
            classes: self.class.clone(),
            address: archived.map_or(self.href.as_str(), |(_, address)| address).to_owned(),
            path: self.xpath.clone(),
            short_path: self.idxpath.clone(),
            neighbours: self.neighbour_text.clone(),
            rect: self.rect.map(|rect| rect.map(|it| it.round() as i32)),
            ..Fingerprint::default()
        }
    }

    /// The data doesn't say what else was on the old page.
    pub fn remembered(&self) -> Remembered {
        Remembered { element: self.fingerprint(), ..Remembered::default() }
    }
}
