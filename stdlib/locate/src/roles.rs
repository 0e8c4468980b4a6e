//! The nouns for kinds of element, in phrases and as a map's `role`.

use truetap_driver::{Element, Role, State};

use crate::scene::Scene;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Noun {
    Of(&'static [Role]),
    /// What people call a button, whatever it is made of.
    Pressable,
    /// A picture, or a control that is one.
    Icon,
    Row,
    SearchBox,
    Checkable,
    Plain,
}

use Role::*;

const FIELDS: &[Role] = &[TextBox, SearchBox, ComboBox, Slider, File];

/// Nouns of two words come before their last word.
pub(crate) const NOUNS: [(&str, Noun); 29] = [
    ("search box|searchbox|search field|search bar|search input", Noun::SearchBox),
    ("check box|checkbox|tick box", Noun::Of(&[CheckBox, Switch])),
    ("radio button|radio", Noun::Of(&[Radio])),
    ("file field|file input", Noun::Of(&[File])),
    ("text box|text field|text area|textbox|textarea", Noun::Of(&[TextBox, SearchBox])),
    ("combo box|combobox|select|dropdown|drop-down", Noun::Of(&[ComboBox, ListBox])),
    ("list box|listbox", Noun::Of(&[ListBox])),
    ("menu item|menuitem", Noun::Of(&[MenuItem])),
    ("list item|listitem", Noun::Of(&[ListItem])),
    ("field|input|box", Noun::Of(FIELDS)),
    ("button", Noun::Pressable),
    ("link", Noun::Of(&[Link])),
    ("icon", Noun::Icon),
    ("switch|toggle", Noun::Checkable),
    ("slider", Noun::Of(&[Slider])),
    ("tab", Noun::Of(&[Tab])),
    ("option", Noun::Of(&[Option, Radio])),
    ("menu", Noun::Of(&[Menu])),
    ("heading|title", Noun::Of(&[Heading])),
    ("image|picture|photo|img", Noun::Of(&[Image, Canvas])),
    ("dialog|modal|popup|pop-up", Noun::Of(&[Dialog])),
    ("alert|status|toast", Noun::Of(&[Alert])),
    ("row|card|item", Noun::Row),
    ("cell", Noun::Of(&[Cell])),
    ("table", Noun::Of(&[Table])),
    ("list", Noun::Of(&[List, ListBox])),
    ("form", Noun::Of(&[Form])),
    ("frame|iframe", Noun::Of(&[Frame])),
    ("text|label|section|panel|column|area", Noun::Plain),
];
const LANDMARKS: [(&str, Noun); 7] = [
    ("header|banner", Noun::Of(&[Banner])),
    ("footer|contentinfo", Noun::Of(&[Footer])),
    ("navigation|nav", Noun::Of(&[Navigation])),
    ("main", Noun::Of(&[Main])),
    ("article", Noun::Of(&[Article])),
    ("group", Noun::Of(&[Group])),
    ("canvas|video", Noun::Of(&[Canvas])),
];

/// Each noun with each of its spellings.
pub(crate) fn nouns() -> impl Iterator<Item = (&'static str, Noun)> {
    NOUNS.iter().chain(&LANDMARKS).flat_map(|(names, noun)| names.split('|').map(|name| (name, *noun)))
}

/// What a map's `role` may be.
pub fn role_names() -> Vec<&'static str> {
    nouns().map(|(name, _)| name).collect()
}

/// A map's role is meant strictly: its `button` is not a link that looks like one.
pub(crate) fn role_named(name: &str) -> std::option::Option<Noun> {
    match name.to_lowercase().as_str() {
        "button" => Some(Noun::Of(&[Button])),
        "row" => Some(Noun::Of(&[Row])),
        name => nouns().find(|(known, _)| *known == name).map(|(_, noun)| noun),
    }
}

impl Noun {
    pub(crate) fn is_field(self) -> bool {
        matches!(self, Noun::SearchBox | Noun::Checkable) || matches!(self, Noun::Of(roles) if roles[0].is_field())
    }
}

impl<'a> Scene<'a> {
    /// How well an element is what a noun says: 2 for the very thing, 1 for what passes for it.
    pub(crate) fn likeness(&self, element: &Element, noun: Noun) -> u8 {
        match noun {
            Noun::Of([Button]) if element.is(State::CLICKABLE) && element.role == Generic => 1,
            Noun::Of(roles) => 2 * u8::from(roles.contains(&element.role)),
            Noun::Pressable if element.role == Button => 2,
            Noun::Pressable => u8::from(element.invites_tap() && !element.is(State::EDITABLE)),
            Noun::Icon if element.invites_tap() && !element.is(State::EDITABLE) => {
                1 + u8::from(self.text(element.id).is_some_and(|text| !text.contains(char::is_alphabetic)))
            }
            Noun::Icon => u8::from(element.role == Image || !self.has_text(element.id) || !element.icon.is_empty()),
            Noun::Row => 2 * u8::from(self.is_row(element)),
            Noun::SearchBox if element.role == SearchBox => 2,
            Noun::SearchBox => {
                let labels = element.labels.iter().map(|label| label.text.as_str());
                let mut hints =
                    labels.chain([element.icon.as_str(), &element.classes]).chain(element.native_id.as_deref());
                let searches = |hint: &str| {
                    hint == "q" || ["search", "検索", "搜索"].iter().any(|word| hint.to_lowercase().contains(word))
                };
                2 * u8::from(element.is(State::EDITABLE) && hints.any(searches))
            }
            Noun::Checkable => 2 * u8::from(element.is(State::CHECKABLE)),
            Noun::Plain => 1 + u8::from(self.control_around(element).is_none()),
        }
    }

    /// The element that a noun picks out, given a match for the label: the match, its field, or what holds it.
    pub(crate) fn as_noun(&self, matched: &'a Element, noun: Noun) -> std::option::Option<(&'a Element, u8)> {
        let field = self.control_around(matched).and_then(|control| self.screen.get(control.captions?));
        let tappable = self.tappable_around(matched).filter(|_| matches!(noun, Noun::Icon | Noun::Pressable));
        let around = self
            .screen
            .lineage(matched.id)
            .filter(|at| at.id == matched.id || !matches!(noun, Noun::Icon | Noun::Pressable));
        tappable
            .into_iter()
            .chain(field)
            .chain(around)
            .map(|at| (at, self.likeness(at, noun)))
            .find(|(_, likeness)| *likeness > 0)
    }
}
