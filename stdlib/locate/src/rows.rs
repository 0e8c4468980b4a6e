//! Rows and sections: which things on a screen belong together.

use truetap_driver::{Element, ElementId, Role};

use crate::scene::Scene;

/// How a thing stands to the row of an anchor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kinship {
    /// In the same row, which lies this many levels above the anchor.
    SameRow(usize),
    /// In a row like the anchor's; `true` if the markup calls them rows.
    OtherRow(bool),
    Unrelated,
}

fn is_marked_row(element: &Element) -> bool {
    matches!(element.role, Role::Row | Role::ListItem | Role::Article)
}

fn is_page(element: &Element) -> bool {
    matches!(element.role, Role::Document | Role::Main) || matches!(element.kind.as_str(), "body" | "html")
}

/// Whether two siblings are cut from one pattern.
fn are_peers(a: &Element, b: &Element) -> bool {
    let shares_class = || a.classes.split(' ').any(|class| b.classes.split(' ').any(|other| other == class));
    a.id != b.id && a.kind == b.kind && a.role == b.role && a.role != Role::Cell && (is_marked_row(a) || shares_class())
}

impl<'a> Scene<'a> {
    /// A table row, a list item, or one of several cards.
    pub(crate) fn is_row(&self, element: &Element) -> bool {
        let is_card = |it: &Element| it.children.len() > 1 && it.child_ids().next().is_some() && self.has_text(it.id);
        let shape = |it: &'a Element| self.screen.children(it).map(|child| &child.kind).take(2).collect::<Vec<_>>();
        let has_twin = || {
            let (Some(parent), Some(this)) = (self.screen.parent(element.id), self.screen.get(element.id)) else {
                return false;
            };
            self.screen
                .children(parent)
                .take(200)
                .any(|other| are_peers(this, other) && is_card(other) && shape(other) == shape(this))
        };
        is_marked_row(element) || (is_card(element) && has_twin())
    }

    /// The innermost row around an element that says something of its own.
    pub(crate) fn row_around(&self, element: ElementId) -> Option<&'a Element> {
        let said = self.text(element).map_or(usize::MAX, str::len);
        let says_more = |row: &Element| {
            self.has_words_besides_buttons(row)
                && self.text(row.id).is_none_or(|text| text.len() > said || is_marked_row(row))
        };
        self.screen.lineage(element).skip(1).take_while(|at| !is_page(at)).find(|at| self.is_row(at) && says_more(at))
    }

    fn has_words_besides_buttons(&self, element: &Element) -> bool {
        let is_plain = |at: &Element| {
            self.control_around(at).is_none_or(|control| control.role == Role::Link || control.captions.is_some())
        };
        self.screen.subtree(element.id).any(|at| at.has_own_text() && is_plain(at))
    }

    /// Whether a part of the screen has a name of its own, besides the thing in it.
    fn is_named_apart_from(&self, part: &Element, thing: ElementId) -> bool {
        let thing = self
            .screen
            .get(thing)
            .and_then(|thing| self.tappable_around(thing))
            .filter(|it| it.id != part.id)
            .map_or(thing, |it| it.id);
        let names = |at: &&Element| {
            at.has_own_text() && self.control_around(at).is_none_or(|control| control.role != Role::Button)
        };
        self.screen.subtree(part.id).filter(names).any(|at| !self.screen.is_inside(at.id, thing))
    }

    /// `rivals` are all the things that might be meant: where they repeat shows where the rows are.
    pub(crate) fn kinship(&self, anchor: ElementId, thing: ElementId, rivals: &[ElementId]) -> Kinship {
        let path: Vec<&Element> = self.screen.lineage(anchor).collect();
        let things_path: Vec<&Element> = self.screen.lineage(thing).collect();
        let shared = path.iter().rev().zip(things_path.iter().rev()).take_while(|(a, b)| a.id == b.id).count();
        let (below, things_below) = (&path[..path.len() - shared], &things_path[..things_path.len() - shared]);
        let Some(common) = path.get(below.len()) else { return Kinship::Unrelated };

        let own_row = |at: &&&Element| is_marked_row(at) && self.is_named_apart_from(at, thing);
        let marked = things_below.iter().find(own_row);
        // A list of tags in a card is no row; an item of a tree is one.
        let anchors_row = below.iter().any(|at| {
            is_marked_row(at)
                && (at.role == common.role
                    || !is_marked_row(common) && !self.is_row(common)
                    || self.text(at.id) != self.text(anchor))
        });
        let in_peer = |rival: ElementId| {
            self.screen.lineage(rival).take_while(|at| at.id != common.id).any(|around| {
                let beside = |own: &&Element| {
                    are_peers(own, around)
                        && self.screen.parent(own.id).map(|it| it.id) == self.screen.parent(around.id).map(|it| it.id)
                };
                let holds_more =
                    |own: &&Element| own.id != anchor || own.child_ids().next().is_some() || around.has_own_text();
                below.iter().any(|own| beside(own) && holds_more(own)) && self.is_named_apart_from(around, rival)
            })
        };
        let is_cell_level = common.role == Role::Row
            || (is_marked_row(common)
                && rivals.iter().filter(|it| self.screen.is_inside(**it, common.id)).count() == 1);
        if marked.is_some() && !below.is_empty() && (anchors_row || marked.is_some_and(|row| row.role == common.role)) {
            return Kinship::OtherRow(true);
        }
        let is_outer_row = || self.is_row(common) && below.last().is_some_and(|own| !self.is_row(own));
        if !is_cell_level && !is_outer_row() {
            if in_peer(thing) {
                return Kinship::OtherRow(false);
            }
            if rivals.iter().take(50).any(|rival| self.screen.is_inside(*rival, common.id) && in_peer(*rival)) {
                return Kinship::Unrelated;
            }
        }
        let holds_together = self.is_row(common) || (self.text(common.id).is_some() && !is_page(common));
        if holds_together && !anchors_row && marked.is_none() {
            Kinship::SameRow(below.len())
        } else {
            Kinship::Unrelated
        }
    }

    /// The parts of the screen that a piece of text stands for when something is to be found `within` it.
    pub(crate) fn section_of(&self, text: &'a Element) -> Vec<ElementId> {
        let heading = self.screen.lineage(text.id).take(3).find(|at| at.role == Role::Heading);
        let Some(heading) = heading else {
            let fuller = || {
                self.screen
                    .lineage(text.id)
                    .find(|at| self.text(at.id) != self.text(text.id) || at.child_ids().count() > 1)
            };
            return self.row_around(text.id).or_else(fuller).map(|it| it.id).into_iter().collect();
        };
        let is_rival = |at: &Element| at.role == Role::Heading && at.id != heading.id && at.kind <= heading.kind;
        let holds_rival = |part: &Element| self.screen.subtree(part.id).any(is_rival);
        let mut section = heading;
        while let Some(parent) = self.screen.parent(section.id) {
            let is_first = self
                .screen
                .children(parent)
                .find(|child| self.has_text(child.id))
                .is_some_and(|first| first.id == section.id);
            let is_bare = self.text(section.id) == self.text(heading.id) || section.role == Role::Banner;
            let is_bounded = |it: &Element| {
                self.is_row(it)
                    || matches!(it.role, Role::Dialog | Role::Form | Role::Group)
                    || matches!(it.kind.as_str(), "section" | "aside")
            };
            if is_bounded(section) || (!is_bare && (!is_first || holds_rival(parent) || is_page(parent))) {
                break;
            }
            if holds_rival(parent) || is_page(parent) {
                let from_here = self.screen.children(parent).skip_while(|child| child.id != section.id);
                return from_here.take_while(|child| !holds_rival(child)).map(|child| child.id).collect();
            }
            section = parent;
        }
        vec![section.id]
    }
}
