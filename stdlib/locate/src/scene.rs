//! A screen, with what has been learned about it so far.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use truetap_driver::{Child, Element, ElementId, Measure, Role, Screen, Selector, State};

use crate::fit::Wanted;
use crate::gather::Match;
use crate::glossary::Glossary;
use crate::purpose::Purpose;
use crate::search::Found;
use crate::text::fold;

/// Longer text is a passage, not a label.
const LONGEST_LABEL: usize = 400;

/// What the driver must be asked before a search can go on.
#[derive(Debug, Clone, PartialEq)]
pub enum Need {
    Measures(Vec<ElementId>),
    Selection(Selector),
}

pub struct Scene<'a> {
    pub(crate) screen: &'a Screen,
    /// In document order.
    pub(crate) elements: Vec<&'a Element>,
    measures: FxHashMap<ElementId, Option<Measure>>,
    selections: FxHashMap<Selector, FxHashSet<ElementId>>,
    index: OnceCell<Index>,
    folded: OnceCell<FxHashMap<ElementId, String>>,
    pub(crate) words: Arc<Glossary>,
    scope: Option<FxHashSet<ElementId>>,
    /// A search starts again after each `Need`, and tries one label in many readings. These spare it the work.
    pub(crate) known_labels: RefCell<FxHashMap<(String, bool), Vec<Match<'a>>>>,
    pub(crate) known_anchors: RefCell<FxHashMap<(String, Purpose), Found>>,
}

#[derive(Default)]
struct Index {
    /// All that each element shows, where that is short enough to be a label.
    texts: FxHashMap<ElementId, String>,
    /// Elements that can be seen, or hold something that can.
    in_sight: FxHashSet<ElementId>,
    captioned: FxHashSet<ElementId>,
}

impl<'a> Scene<'a> {
    pub fn new(screen: &'a Screen) -> Scene<'a> {
        let elements = screen.elements().collect();
        Scene {
            screen,
            elements,
            measures: FxHashMap::default(),
            selections: FxHashMap::default(),
            index: OnceCell::new(),
            folded: OnceCell::new(),
            words: Arc::default(),
            scope: None,
            known_labels: RefCell::default(),
            known_anchors: RefCell::default(),
        }
    }

    /// The same scene, in which only these elements answer to a label.
    pub fn limited_to(self, scope: impl IntoIterator<Item = ElementId>) -> Scene<'a> {
        Scene { scope: Some(scope.into_iter().collect()), ..self }
    }

    /// The same scene, in which each label of a target is looked for as a region has it.
    pub fn in_words(self, words: Arc<Glossary>) -> Scene<'a> {
        Scene { words, ..self }
    }

    pub(crate) fn wanted(&self, label: &str) -> Wanted {
        let original = Wanted::new(label);
        let Some(translation) = self.words.translation(label) else { return original };
        // A picture means the same in any language.
        let mut wanted = Wanted::new(&translation);
        wanted.icons.extend(original.icons);
        wanted
    }

    pub(crate) fn is_in_scope(&self, element: &Element) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.contains(&element.id))
    }

    pub(crate) fn siblings(&self, element: &Element) -> impl Iterator<Item = &'a Element> + use<'a> {
        let id = element.id;
        self.children_of_parent(id).filter(move |it| it.id != id)
    }

    pub(crate) fn siblings_after(&self, element: &Element) -> impl Iterator<Item = &'a Element> + use<'a> {
        let id = element.id;
        self.children_of_parent(id).skip_while(move |it| it.id != id).skip(1)
    }

    fn children_of_parent(&self, element: ElementId) -> impl Iterator<Item = &'a Element> + use<'a> {
        let screen = self.screen;
        screen.parent(element).into_iter().flat_map(|parent| screen.children(parent))
    }

    pub fn learn_measures(&mut self, measures: impl IntoIterator<Item = (ElementId, Option<Measure>)>) {
        self.measures.extend(measures);
    }

    pub fn learn_selection(&mut self, selector: Selector, elements: Vec<ElementId>) {
        self.selections.insert(selector, elements.into_iter().collect());
    }

    pub(crate) fn require_measures(&self, elements: impl IntoIterator<Item = ElementId>) -> Result<(), Need> {
        let unknown: Vec<ElementId> = elements.into_iter().filter(|id| !self.measures.contains_key(id)).collect();
        if unknown.is_empty() { Ok(()) } else { Err(Need::Measures(unknown)) }
    }

    pub(crate) fn measure(&self, element: ElementId) -> Option<Measure> {
        self.measures.get(&element).copied().flatten()
    }

    pub(crate) fn selection(&self, selector: Selector) -> Result<&FxHashSet<ElementId>, Need> {
        self.selections.get(&selector).ok_or(Need::Selection(selector))
    }

    /// `None` for an element with too much text to be known by it.
    pub(crate) fn text(&self, element: ElementId) -> Option<&str> {
        self.index().texts.get(&element).map(|text| text.trim())
    }

    pub(crate) fn folded_text(&self, element: ElementId) -> Option<&str> {
        let fold_all = || self.index().texts.iter().map(|(id, text)| (*id, fold(text))).collect();
        self.folded.get_or_init(fold_all).get(&element).map(String::as_str)
    }

    pub(crate) fn has_text(&self, element: ElementId) -> bool {
        self.text(element) != Some("")
    }

    /// Whether a person can see it, or the styled stand-in that a hidden checkbox or file field has.
    pub(crate) fn is_present(&self, element: &Element) -> bool {
        let index = self.index();
        if index.in_sight.contains(&element.id) {
            return true;
        }
        let is_often_restyled = match element.kind.as_str() {
            "input" => element.is(State::CHECKABLE) || matches!(element.role, Role::File | Role::ComboBox),
            kind => kind == "select",
        };
        let has_face =
            index.captioned.contains(&element.id) || self.screen.parent(element.id).is_some_and(Element::is_seen);
        is_often_restyled && has_face
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for element in self.elements.iter().rev() {
                if element.is_seen() || self.screen.children(element).any(|child| index.in_sight.contains(&child.id)) {
                    index.in_sight.insert(element.id);
                    index.captioned.extend(element.captions);
                }
                if let Some(text) = self.join_text(element, &index.texts) {
                    index.texts.insert(element.id, text);
                }
            }
            index
        })
    }

    fn join_text(&self, element: &Element, texts: &FxHashMap<ElementId, String>) -> Option<String> {
        let mut text = String::new();
        for child in &element.children {
            let part = match child {
                Child::Text(run) => run,
                Child::Element(id) if self.screen.get(*id).is_none() => continue,
                Child::Element(id) => texts.get(id)?,
            };
            text.push_str(if text.ends_with(' ') { part.trim_start() } else { part });
            if text.len() > LONGEST_LABEL {
                return None;
            }
        }
        Some(match text.trim() {
            _ if !element.is(State::BLOCK) => text,
            "" => " ".to_owned(),
            words => format!(" {words} "),
        })
    }
}

/// The text that an element shows outside its child elements.
pub(crate) fn own_text(element: &Element) -> String {
    let runs = element.children.iter().map(|child| match child {
        Child::Text(run) => run.as_str(),
        Child::Element(_) => " ",
    });
    runs.collect()
}
