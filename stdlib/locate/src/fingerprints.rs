//! From an element to the traits by which it may be known again.

use truetap_driver::{Element, ElementId, Role, State};
use truetap_types::{Family, Fingerprint, shortened};

use crate::describe::name_of;
use crate::rows::{are_alike, is_marked_row, is_page};
use crate::scene::{Scene, own_text};
use crate::text::is_among;

const LONGEST_TEXT: usize = 60;
const MOST_CLASSES: usize = 8;
const MOST_ROW_WORDS: usize = 12;
const TELLING_ROW_WORDS: usize = 3;
/// How many of its list's rows a row is compared with.
const ROWS_COMPARED: usize = 40;
const NEIGHBOURS_A_SIDE: usize = 2;
/// They come and go with the pointer, the focus and what has been typed.
const PASSING_CLASS_WORDS: &str =
    "active hover hovered focus focused visible open selected dirty pristine touched untouched valid invalid loading";

/// A framework has numbered it, and will give it another number next time.
fn is_generated(id: &str) -> bool {
    let longest_number = id.split(|it: char| !it.is_ascii_digit()).map(str::len).max().unwrap_or(0);
    longest_number >= 3
        || id.bytes().filter(u8::is_ascii_digit).count() >= 4
        || id.contains([':', '«'])
        || id.starts_with("_r_")
}

fn lasting_id(id: &Option<String>) -> String {
    id.clone().filter(|id| !is_generated(id)).unwrap_or_default()
}

fn tidy(text: &str) -> String {
    shortened(&text.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_TEXT)
}

fn alt_of(element: &Element) -> Option<String> {
    element.labels.first().filter(|_| element.role == Role::Image).map(|label| label.text.clone())
}

fn role_of(element: &Element) -> String {
    match element.role.is_control() {
        false if element.is(State::CHECKABLE) => Role::CheckBox.noun(),
        false if element.is(State::EDITABLE) => Role::TextBox.noun(),
        false if element.is(State::CLICKABLE) => "clickable".to_owned(),
        _ => element.role.noun(),
    }
}

impl<'a> Scene<'a> {
    /// The control that a match is a part or the caption of; or else the match itself.
    pub fn subject(&self, element: ElementId) -> Option<&'a Element> {
        let element = self.screen.get(element)?;
        Some(self.field_captioned_by(element).or_else(|| self.tappable_around(element)).unwrap_or(element))
    }

    /// All of a family that a person can see, in the screen's order.
    pub fn members_of(&self, family: Family) -> Vec<&'a Element> {
        let is_text = |it: &&Element| {
            (it.has_own_text() || it.role == Role::Image) && it.is_seen() && self.tappable_around(it).is_none()
        };
        match family {
            Family::Text => self.elements.iter().copied().filter(is_text).collect(),
            _ => {
                self.controls().into_iter().map(|(it, _)| it).filter(|it| Family::of(&role_of(it)) == family).collect()
            }
        }
    }

    pub fn label_of(&self, element: &'a Element) -> String {
        let name = || name_of(self.screen, element);
        let label = match element.role.is_field() && element.labels.is_empty() {
            true => self.texts_by(element).into_iter().next(),
            false => name().filter(|name| name.contains(char::is_alphanumeric)),
        };
        tidy(&label.or_else(|| self.icon_words(element).next().map(str::to_owned)).or_else(name).unwrap_or_default())
    }

    /// Its role, label and ids, which cost little to find.
    pub fn name_tag(&self, element: &'a Element) -> Fingerprint {
        let (test_id, id) = (lasting_id(&element.test_id), lasting_id(&element.native_id));
        Fingerprint { role: role_of(element), label: self.label_of(element), test_id, id, ..Fingerprint::default() }
    }

    /// All but its box and the controls that it is between.
    pub fn fingerprint(&self, element: &'a Element) -> Fingerprint {
        let is_lasting = |class: &&str| !class.split(['-', '_']).any(|word| is_among(word, PASSING_CLASS_WORDS));
        let classes: Vec<_> = element.classes.split_whitespace().filter(is_lasting).take(MOST_CLASSES).collect();
        let (tag, row) = (self.name_tag(element), self.row_with(element.id));
        let words = row.map(|row| self.row_words(row, element)).unwrap_or_default();
        let is_listed = !element.role.is_field() && self.counterparts(element).next().is_some();
        let is_one_choice = matches!(element.role, Role::Radio | Role::Tab | Role::Option) && words.is_empty();
        let is_item =
            is_one_choice || (is_listed && self.counterparts(element).all(|it| self.label_of(it) != tag.label));
        let row = row.filter(|row| {
            !words.is_empty() && !is_item && (is_marked_row(row) || is_listed || element.role.is_field())
        });
        let is_anchor = |at: &Element| !lasting_id(&at.native_id).is_empty() && at.id != element.id;
        let anchor = self.screen.lineage(element.id).find(|at| is_anchor(at)).filter(|_| row.is_none());
        let short_path =
            anchor.map(|it| format!("#{}{}", lasting_id(&it.native_id), self.path(element, |at| at.id == it.id)));
        Fingerprint {
            kind: element.kind.clone(),
            name: Some(lasting_id(&element.name))
                .filter(|name| element.role != Role::Radio || name.contains('='))
                .unwrap_or_default(),
            classes: classes.join(" "),
            address: element.address.clone().unwrap_or_default(),
            path: self.path(element, |at| row.map_or(is_page(at) && at.role != Role::Main, |row| row.id == at.id)),
            short_path: short_path.unwrap_or_default(),
            row: if row.is_some() { words } else { Vec::new() },
            is_item,
            headings: Some(self.headings(element)),
            neighbours: self.neighbours(element),
            look: if element.look == 0 { String::new() } else { format!("{:08x}", element.look) },
            ..tag
        }
    }

    /// Those few of a row's words that tell it from the rows around it.
    pub fn telling_words(&self, element: &'a Element, words: &[String]) -> Vec<String> {
        let others = self.row_with(element.id).into_iter().flat_map(|row| self.rows_like(row));
        let common: Vec<String> = others.flat_map(|row| self.row_words(row, element)).collect();
        let mut telling: Vec<String> = words.iter().filter(|text| !common.contains(text)).cloned().collect();
        // A small number may be only the row's place.
        let is_name = |text: &String| {
            text.contains(char::is_alphabetic) || text.trim_start_matches('#').parse::<u64>().is_ok_and(|it| it > 99)
        };
        if telling.iter().any(is_name) {
            telling.retain(is_name);
        }
        if telling.is_empty() { words.to_vec() } else { telling.into_iter().take(TELLING_ROW_WORDS).collect() }
    }

    /// Unlike a target's row, this one needs no words.
    pub fn row_with(&self, element: ElementId) -> Option<&'a Element> {
        let around = || self.screen.lineage(element).take_while(|at| !is_page(at));
        let is_card =
            |at: &&'a Element| at.id != element && at.child_ids().count() > 1 && self.rows_like(at).next().is_some();
        self.row_of(element).or_else(|| around().find(|at| is_marked_row(at))).or_else(|| {
            around().take(2).find(|at| is_card(at) && self.screen.children(at).any(|it| it.role == Role::Image))
        })
    }

    fn rows_like(&self, row: &'a Element) -> impl Iterator<Item = &'a Element> {
        self.siblings(row).filter(move |other| are_alike(row, other)).take(ROWS_COMPARED)
    }

    /// What stands in the element's place in the other rows of its list.
    fn counterparts(&self, element: &'a Element) -> impl Iterator<Item = &'a Element> {
        let row = self.row_with(element.id);
        let rows = row.into_iter().flat_map(|row| self.rows_like(row));
        rows.flat_map(|row| self.screen.subtree(row.id)).filter(|it| are_alike(element, it))
    }

    /// Titles first. A field's caption is its label, and no word of its row.
    fn row_words(&self, row: &'a Element, apart_from: &'a Element) -> Vec<String> {
        let is_word =
            |at: &&Element| self.could_be_name(at, Some(apart_from.id)) && self.field_captioned_by(at).is_none();
        let mut texts: Vec<&Element> = self.screen.subtree(row.id).filter(is_word).take(MOST_ROW_WORDS).collect();
        texts.sort_by_cached_key(|text| !self.is_in_heading(text));
        let label = self.label_of(apart_from);
        let words: Vec<_> = texts.into_iter().map(|text| tidy(&own_text(text))).filter(|text| *text != label).collect();
        // A row may be known only by its picture, or by what its field holds.
        let others =
            self.screen.subtree(row.id).filter(|at| words.is_empty() && !self.screen.is_inside(at.id, apart_from.id));
        let held = |at: &Element| at.value.clone().filter(|_| at.role == Role::TextBox && !at.is(State::PASSWORD));
        let unsaid =
            others.filter_map(|at| alt_of(at).or_else(|| held(at))).filter(|it| !it.is_empty()).take(MOST_ROW_WORDS);
        unsaid.map(|text| tidy(&text)).collect::<Vec<_>>().into_iter().chain(words).collect()
    }

    fn path(&self, element: &Element, is_top: impl Fn(&Element) -> bool) -> String {
        let step = |at: &Element| {
            let alike = self
                .screen
                .parent(at.id)
                .into_iter()
                .flat_map(|it| self.screen.children(it))
                .filter(|it| it.kind == at.kind);
            match alike.take_while(|it| it.id != at.id).count() {
                0 => format!("/{}", at.kind),
                before => format!("/{}[{}]", at.kind, before + 1),
            }
        };
        let steps: Vec<String> = self.screen.lineage(element.id).take_while(|at| !is_top(at)).map(step).collect();
        steps.into_iter().rev().collect()
    }

    /// A section's heading comes before it, within the nearest part of the page that has one.
    fn headings(&self, element: &'a Element) -> [String; 2] {
        let is_heading = |at: &Element| (at.role == Role::Heading || at.kind == "legend") && at.is_seen();
        let text = |at: &Element| tidy(&self.screen.text_in(at.id));
        let title = self.elements.iter().find(|at| at.kind == "h1" && at.is_seen());
        let mut section = None;
        for around in self.screen.lineage(element.id).skip(1) {
            let before = self.screen.children(around).take_while(|it| !self.screen.is_inside(element.id, it.id));
            // One that is deep in an earlier part is that part's own.
            let near = |it: &'a Element| {
                [it].into_iter()
                    .chain(self.screen.children(it).filter(|_| it.child_ids().count() <= 3 && !self.has_control(it)))
            };
            section = before
                .flat_map(near)
                .filter(|at| is_heading(at))
                .last()
                .map(|it| if it.kind == "h1" { String::new() } else { text(it) });
            section = section
                .or_else(|| around.labels.first().filter(|_| around.role == Role::Dialog).map(|it| tidy(&it.text)));
            if section.is_some()
                || matches!(around.role, Role::Dialog | Role::Banner | Role::Footer | Role::Navigation | Role::Document)
            {
                break;
            }
        }
        [title.map(|it| text(it)).unwrap_or_default(), section.unwrap_or_default()]
    }

    fn has_control(&self, part: &Element) -> bool {
        self.screen.subtree(part.id).take(MOST_ROW_WORDS).any(|at| at.role.is_field() || at.role == Role::Button)
    }

    fn neighbours(&self, element: &'a Element) -> String {
        let place = self.elements.iter().position(|at| at.id == element.id).unwrap_or(0);
        let is_apart = |at: &&&Element| {
            let is_caption = || self.field_captioned_by(at).is_some_and(|field| field.id == element.id);
            (at.has_own_text() || alt_of(at).is_some())
                && at.is_seen()
                && !self.screen.is_inside(at.id, element.id)
                && !is_caption()
        };
        let before = self.elements[..place].iter().rev().filter(is_apart).take(NEIGHBOURS_A_SIDE);
        let after = self.elements[place..].iter().filter(is_apart).take(NEIGHBOURS_A_SIDE);
        before
            .chain(after)
            .map(|at| shortened(&tidy(&alt_of(at).unwrap_or_else(|| own_text(at))), LONGEST_TEXT / 2))
            .collect::<Vec<_>>()
            .join(" | ")
    }
}
