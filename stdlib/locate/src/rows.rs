//! What counts as a row: a table row, a list item, or one of several cards.

use rustc_hash::FxHashSet;
use truetap_driver::{Element, ElementId, Role};

use crate::scene::Scene;
use crate::text::is_among;

/// A card's twin is looked for among this many of its siblings.
const MOST_COMPARED: usize = 200;
/// Classes by which rows of one pattern differ.
const STATE_CLASSES: &str = "odd even first last active selected current disabled open";
/// Classes that things of any pattern share.
const LAYOUT_CLASSES: &str = "flex d-flex grid relative block w-full ng-star-inserted";

/// Whether the markup itself calls it a row.
pub(crate) fn is_marked_row(element: &Element) -> bool {
    matches!(element.role, Role::Row | Role::ListItem | Role::Article)
}

pub(crate) fn is_page(element: &Element) -> bool {
    matches!(element.role, Role::Document | Role::Main) || matches!(element.kind.as_str(), "body" | "html")
}

fn pattern_classes(element: &Element) -> Vec<&str> {
    let unnumbered = element.classes.split_whitespace().map(|class| class.trim_end_matches(char::is_numeric));
    unnumbered.filter(|class| !is_among(class, STATE_CLASSES)).collect()
}

/// Whether two elements could be cut from one pattern.
pub(crate) fn are_alike(a: &Element, b: &Element) -> bool {
    if a.kind != b.kind || a.role != b.role {
        return false;
    }
    if a.classes == b.classes || is_marked_row(a) {
        return true;
    }
    let (ours, theirs) = (pattern_classes(a), pattern_classes(b));
    let shared = ours.iter().filter(|class| theirs.contains(class)).count();
    let begin_alike = ours.first() == theirs.first() && ours.first().is_none_or(|it| !is_among(it, LAYOUT_CLASSES));
    begin_alike || shared * 2 > ours.len().min(theirs.len())
}

impl<'a> Scene<'a> {
    pub(crate) fn is_row(&self, element: &'a Element) -> bool {
        is_marked_row(element) || (element.role != Role::Cell && self.is_card(element) && self.has_twin(element))
    }

    fn has_twin(&self, card: &'a Element) -> bool {
        self.siblings(card).take(MOST_COMPARED).any(|other| self.are_twins(card, other))
    }

    /// Whether both are cards, alike outside and in.
    pub(crate) fn are_twins(&self, a: &'a Element, b: &'a Element) -> bool {
        let shape = |card: &'a Element| self.screen.children(self.unwrapped(card)).map(|child| &child.kind).take(2);
        are_alike(a, b) && self.is_card(a) && self.is_card(b) && shape(a).eq(shape(b))
    }

    /// Whether it has several parts, and something to say.
    fn is_card(&self, element: &'a Element) -> bool {
        let core = self.unwrapped(element);
        let parts = core.child_ids().take(2).count() + usize::from(core.has_own_text());
        parts > 1 && self.has_text(element.id)
    }

    /// What is left once wrappers with one child are taken off, such as a grid's column around a card.
    fn unwrapped(&self, element: &'a Element) -> &'a Element {
        let only_child = |at: &&'a Element| only(self.screen.children(at)).filter(|_| !at.has_own_text());
        std::iter::successors(Some(element), only_child).last().unwrap_or(element)
    }

    /// The element itself if it is a list item or table row, or else the row around it.
    pub fn row_of(&self, element: ElementId) -> Option<&'a Element> {
        self.screen.get(element).filter(|it| is_marked_row(it)).or_else(|| self.row_around(element))
    }

    /// The innermost row around an element that says something of its own.
    pub(crate) fn row_around(&self, element: ElementId) -> Option<&'a Element> {
        let own_length = self.text(element).map_or(usize::MAX, str::len);
        let says_more = |row: &Element| self.text(row.id).is_none_or(|text| text.len() > own_length);
        let mut around = self.screen.lineage(element).skip(1).take_while(|at| !is_page(at));
        around.find(|at| self.is_row(at) && (is_marked_row(at) || says_more(at)) && self.has_name(at, None))
    }

    /// Whether a part of the screen has words that could name it: any but those of its buttons, and of `apart_from`.
    pub(crate) fn has_name(&self, part: &Element, apart_from: Option<ElementId>) -> bool {
        self.screen.subtree(part.id).any(|at| self.could_be_name(at, apart_from))
    }

    pub(crate) fn could_be_name(&self, element: &Element, apart_from: Option<ElementId>) -> bool {
        let is_command = |control: &Element| matches!(control.role, Role::Button | Role::MenuItem);
        element.has_own_text()
            && !self.control_around(element).is_some_and(is_command)
            && !apart_from.is_some_and(|thing| self.screen.is_inside(element.id, thing))
    }

    /// One of these elements for each row in the same list as the first one's.
    pub(crate) fn one_for_each_row(&self, elements: &[ElementId]) -> Vec<ElementId> {
        let in_rows = elements.iter().filter_map(|id| Some((*id, self.row_of(*id)?.id)));
        let mut in_rows: Vec<(ElementId, ElementId)> = in_rows.collect();
        let list_of = |row: ElementId| self.screen.parent(row).map(|list| list.id);
        let list = in_rows.first().and_then(|(_, row)| list_of(*row));
        let mut seen = FxHashSet::default();
        in_rows.retain(|(_, row)| list_of(*row) == list && seen.insert(*row));
        in_rows.into_iter().map(|(id, _)| id).collect()
    }
}

/// The item of an iterator that has just one.
pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
