//! The nouns for kinds of element, in phrases and as a map's `role`.

use truetap_driver::{Element, Role, State};

use crate::scene::Scene;
use crate::text::is_among;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Noun {
    Of(&'static [Role]),
    /// What people call a button, whatever it is made of.
    Pressable,
    /// A picture, or a control that is one.
    Icon,
    /// Any kind of row, but first those with this role.
    Row(Role),
    /// A part of the page that has this role, or else one of these words in its tag, class or id.
    Part(Role, &'static str),
    SearchBox,
    Checkable,
    Plain,
}

/// How well an element is what a noun says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Passes,
    Same,
}

use Role::{
    Alert, Article, Banner, Button, Canvas, Cell, CheckBox, ComboBox, Dialog, File, Footer, Form, Frame, Generic,
    Group, Heading, Image, Link, List, ListBox, ListItem, Main, Menu, MenuItem, Navigation, Radio, Row, SearchBox,
    Slider, Switch, Tab, Table, TextBox,
};

const VERBS: &str = "add delete remove edit view open close copy save submit cancel new create update show hide select";
const FIELDS: &[Role] = &[TextBox, SearchBox, ComboBox, Slider, File];

/// Nouns of two words come before their last word.
const NOUNS: [(&str, Noun); 31] = [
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
    ("option", Noun::Of(&[Role::Option, Radio])),
    ("menu", Noun::Of(&[Menu])),
    ("heading|title", Noun::Of(&[Heading])),
    ("image|picture|photo|img", Noun::Of(&[Image, Canvas])),
    ("dialog|modal|popup|pop-up", Noun::Part(Dialog, "dialog modal popup sheet drawer")),
    ("alert|status|toast", Noun::Of(&[Alert])),
    ("row", Noun::Row(Row)),
    ("item", Noun::Row(ListItem)),
    ("card", Noun::Row(Article)),
    ("cell", Noun::Of(&[Cell])),
    ("table", Noun::Of(&[Table])),
    ("list", Noun::Of(&[List, ListBox])),
    ("form", Noun::Of(&[Form])),
    ("frame|iframe", Noun::Of(&[Frame])),
    ("text|label|section|panel|column|area", Noun::Plain),
];
const LANDMARKS: [(&str, Noun); 8] = [
    ("sidebar|side bar", Noun::Part(Generic, "aside sidebar sider sidenav")),
    ("header|banner", Noun::Part(Banner, "header navbar")),
    ("footer|contentinfo", Noun::Part(Footer, "footer")),
    ("navigation|nav|navbar", Noun::Part(Navigation, "nav navbar")),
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
pub(crate) fn role_named(name: &str) -> Option<Noun> {
    match name.to_lowercase().as_str() {
        "button" => Some(Noun::Of(&[Button])),
        "row" => Some(Noun::Of(&[Row])),
        "dialog" => Some(Noun::Of(&[Dialog])),
        name => nouns().find(|(known, _)| *known == name).map(|(_, noun)| noun),
    }
}

impl Noun {
    pub(crate) fn name(self) -> &'static str {
        nouns().find(|(_, noun)| *noun == self).map_or("element", |(name, _)| name)
    }

    pub(crate) fn is_field(self) -> bool {
        matches!(self, Noun::SearchBox | Noun::Checkable) || matches!(self, Noun::Of(roles) if roles[0].is_field())
    }

    /// Whether it names something that holds other things, or only text.
    fn is_container(self) -> bool {
        match self {
            Noun::Of(roles) => !roles[0].is_control() && !matches!(roles[0], Heading | Image),
            _ => matches!(self, Noun::Row(_) | Noun::Part(..) | Noun::Plain),
        }
    }
}

fn graded(is_same: bool, passes: bool) -> Option<Likeness> {
    if is_same { Some(Likeness::Same) } else { passes.then_some(Likeness::Passes) }
}

/// Whether its tag, its id or a class is one of these words, or ends with one: `modal`, `site-footer`.
fn is_called(element: &Element, words: &str) -> bool {
    let names = element.classes.split(' ').chain(element.native_id.as_deref()).chain([element.kind.as_str()]);
    let mut names = names.filter(|name| !name.starts_with("has-") && !name.starts_with("with-"));
    element.kind != "body" && names.any(|name| name.rsplit('-').next().is_some_and(|last| is_among(last, words)))
}

fn hints_at_search(field: &Element) -> bool {
    let labels = field.labels.iter().map(|label| label.text.as_str());
    let mut hints = labels.chain([field.icon.as_str(), &field.classes]).chain(field.native_id.as_deref());
    hints.any(|hint| hint == "q" || ["search", "検索", "搜索"].iter().any(|word| hint.to_lowercase().contains(word)))
}

impl<'a> Scene<'a> {
    pub(crate) fn likeness(&self, element: &'a Element, noun: Noun) -> Option<Likeness> {
        let is_pressable = element.invites_tap() && !element.is(State::EDITABLE);
        match noun {
            Noun::Of([role @ (Button | Link)]) => {
                graded(element.role == *role, element.role == Generic && is_pressable)
            }
            Noun::Of(roles) => graded(roles.contains(&element.role), false),
            Noun::Pressable => graded(element.role == Button, is_pressable),
            Noun::Icon => {
                let is_wordless = self.text(element.id).is_some_and(|text| !text.contains(char::is_alphabetic));
                let is_picture = element.role == Image || !self.has_text(element.id) || !element.icon.is_empty();
                graded(is_pressable && is_wordless, is_pressable || is_picture)
            }
            Noun::Row(role) if self.is_row(element) && !self.is_header_row(element) => {
                let is_in_menu =
                    self.screen.lineage(element.id).any(|at| matches!(at.role, Navigation | Footer | Menu));
                graded(element.role == role && !is_in_menu, true)
            }
            Noun::Row(Article) => graded(false, is_called(element, "card")),
            Noun::Row(_) => None,
            Noun::Part(role, words) => graded(role != Generic && element.role == role, is_called(element, words)),
            Noun::SearchBox => {
                graded(element.role == SearchBox || (element.is(State::EDITABLE) && hints_at_search(element)), false)
            }
            Noun::Checkable => graded(element.is(State::CHECKABLE), false),
            Noun::Plain => graded(self.control_around(element).is_none(), true),
        }
    }

    /// `Delete row` and `Close dialog` are commands. They don't name the row that has a Delete button.
    fn is_command(&self, matched: &Element) -> bool {
        let is_in_button = self.control_around(matched).is_some_and(|it| it.role == Button);
        let only_wraps_button = matched.labels.is_empty() && !self.has_name(matched, None);
        let is_verb = self.folded_text(matched.id).is_some_and(|text| is_among(text, VERBS));
        (is_in_button || only_wraps_button || is_verb) && !self.is_in_heading(matched)
    }

    /// The element that a noun picks out, given a match for the label: the match, its field, or what holds it.
    pub(crate) fn as_noun(&self, matched: &'a Element, noun: Noun) -> Option<(&'a Element, Likeness)> {
        if noun.is_container() && self.is_command(matched) {
            return None;
        }
        let field = self.field_captioned_by(matched);
        let choices: Vec<&Element> = match noun {
            Noun::Icon | Noun::Pressable => {
                [self.tappable_around(matched), field, Some(matched)].into_iter().flatten().collect()
            }
            _ => field.into_iter().chain(self.screen.lineage(matched.id)).collect(),
        };
        choices.into_iter().find_map(|at| Some((at, self.likeness(at, noun)?)))
    }
}
