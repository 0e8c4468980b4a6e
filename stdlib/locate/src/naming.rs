//! From an element to the targets that might name it, plainest first. Only a search can tell which do.

use truetap_driver::{Element, Role, State};
use truetap_types::{Query, Target};

use crate::describe::name_of;
use crate::phrase::ORDINALS;
use crate::purpose::Purpose;
use crate::scene::{Scene, own_text};

const LONGEST_NAME: usize = 60;
/// How many of a row's or a link's texts are tried as its name.
const NAMES_TRIED: usize = 3;

fn noun_for(element: &Element) -> Option<String> {
    match element.role {
        Role::Radio => Some("radio button".to_owned()),
        role => role.is_control().then(|| role.noun()),
    }
}

impl<'a> Scene<'a> {
    /// All that a person could act on, with how.
    pub fn controls(&self) -> Vec<(&'a Element, Purpose)> {
        let is_control = |it: &&&Element| {
            let is_part_of_one =
                || self.screen.lineage(it.id).skip(1).any(|at| at.invites_tap()) || it.captions.is_some();
            it.invites_tap() && self.is_present(it) && (it.role.is_control() || !is_part_of_one())
        };
        let purpose = |element: &Element| match element.role {
            _ if element.is(State::CHECKABLE) => Purpose::Tick,
            _ if element.is(State::EDITABLE) => Purpose::Fill,
            Role::ComboBox | Role::ListBox => Purpose::Choose,
            Role::File => Purpose::Upload,
            _ => Purpose::Tap,
        };
        self.elements.iter().filter(is_control).map(|element| (*element, purpose(element))).collect()
    }

    pub fn possible_targets(&self, element: &'a Element) -> Vec<Target> {
        let (labels, noun) = (self.labels_for(element), noun_for(element));
        let with_noun = |label: &String| noun.as_ref().map(|noun| format!("{label} {noun}"));
        let icons: Vec<String> = self.icon_words(element).map(|word| format!("{word} icon")).take(1).collect();
        let described: Vec<String> = labels.iter().filter_map(with_noun).chain(icons).chain(noun.clone()).collect();
        let definite = described.iter().map(|words| format!("the {words}"));
        let heads: Vec<String> = labels.iter().cloned().chain(definite).collect();

        let row = self.row_around(element.id).into_iter().flat_map(|row| self.screen.subtree(row.id));
        let row_names: Vec<String> = self.texts_among(row.filter(|at| self.could_be_name(at, Some(element.id))));
        let in_rows =
            heads.iter().flat_map(|head| row_names.iter().map(move |row| format!("{head} in the row with {row}")));
        let counted = described.first().or(labels.first()).into_iter();
        let counted = counted.flat_map(|words| ORDINALS.iter().map(move |nth| format!("the {nth} {words}")));
        let by_id = [&element.test_id, &element.native_id].into_iter().flatten().map(|id| {
            let mut query = Query::default();
            query.id = Some(id.clone());
            Target::from(query)
        });
        heads.iter().cloned().chain(in_rows).chain(counted).map(Target::Words).chain(by_id).collect()
    }

    fn labels_for(&self, element: &'a Element) -> Vec<String> {
        let whole = name_of(self.screen, element).filter(|name| name.chars().count() <= LONGEST_NAME);
        let parts = match element.role.is_field() {
            // A field with no label answers to the text before it.
            true if element.labels.is_empty() => {
                let before = self.elements.iter().take_while(|at| at.id != element.id).filter(|at| at.has_own_text());
                self.texts_among(before.last().copied().into_iter())
            }
            true => Vec::new(),
            false => self.texts_among(self.screen.subtree(element.id)),
        };
        // A card's title is a better name than all its text.
        let mut labels: Vec<String> = parts.into_iter().chain(whole).collect();
        labels.retain(|label| label.contains(char::is_alphabetic) || label.chars().all(char::is_numeric));
        labels.sort_by_key(|label| !label.contains(char::is_alphabetic));
        labels.dedup();
        labels
    }

    fn texts_among(&self, elements: impl Iterator<Item = &'a Element>) -> Vec<String> {
        let texts = elements.map(|at| own_text(at).split_whitespace().collect::<Vec<_>>().join(" "));
        texts.filter(|text| (1..=LONGEST_NAME).contains(&text.chars().count())).take(NAMES_TRIED).collect()
    }
}
