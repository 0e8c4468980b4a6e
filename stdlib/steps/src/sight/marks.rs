//! What the pixels have shown during one step.

use std::collections::HashMap;

use truetap_driver::{Change, Child, Element, ElementId, Layout, Measure, Rect, Screen};
use truetap_evidence::Failure;

use super::Extent;

/// No driver numbers a document so.
const MARKS: u32 = u32::MAX;

/// Something that only pixels show.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mark {
    pub rect: Rect,
    /// The element of the outline that shows it, and where that was.
    pub holder: ElementId,
    holder_rect: Rect,
    pub rung: &'static str,
}

impl Mark {
    /// One in a part of the layout; none if the outline has nothing around that.
    pub fn in_part(layout: &Layout, part: usize, screen: &Screen, rect: Rect, rung: &'static str) -> Option<Mark> {
        let holder = layout.lineage(part).map(|at| &layout.parts[at]).find(|it| screen.get(it.element()).is_some())?;
        Some(Mark { rect, holder: holder.element(), holder_rect: holder.rect, rung })
    }

    /// Its box, now that its holder is here.
    pub fn within(self, holder: Rect) -> Rect {
        self.rect.shifted(holder.x - self.holder_rect.x, holder.y - self.holder_rect.y)
    }
}

#[derive(Default)]
pub(crate) struct Sight {
    /// The screen with its marks, if it has any.
    pub screen: Option<Screen>,
    marks: HashMap<ElementId, Mark>,
    /// How much has been read, if it would read the same again.
    pub read: Option<Extent>,
    /// The outline has changed since.
    pub is_stale: bool,
    /// Why pictures could not be read.
    pub refusal: Option<Failure>,
    /// How many times the pixels have been looked at.
    pub looks: u32,
}

impl Sight {
    pub fn mark(&self, element: ElementId) -> Option<Mark> {
        self.marks.get(&element).copied()
    }

    pub fn has_marks_in(&self, holder: ElementId) -> bool {
        self.marks.values().any(|mark| mark.holder == holder)
    }

    pub fn measures(&self) -> impl Iterator<Item = (ElementId, Option<Measure>)> {
        self.marks
            .iter()
            .map(|(id, mark)| (*id, Some(Measure { rect: mark.rect, ink: mark.rect, ..Measure::default() })))
    }

    pub fn forget_marks(&mut self) {
        (self.screen, self.read, self.is_stale) = (None, None, false);
        self.marks.clear();
    }

    /// Adds an element to the marked copy of a screen: within another mark, or else within its holder.
    pub fn add(&mut self, screen: &Screen, mark: Mark, parent: Option<ElementId>, element: Element) -> ElementId {
        let id = ElementId { document: MARKS, node: self.marks.len() as u32 };
        self.marks.insert(id, mark);
        let screen = self.screen.get_or_insert_with(|| screen.clone());
        let parent = screen.get(parent.unwrap_or(mark.holder)).cloned().map(|mut parent| {
            parent.children.push(Child::Element(id));
            parent
        });
        screen.apply(&Change {
            elements: parent.into_iter().chain([Element { id, ..element }]).collect(),
            ..Change::default()
        });
        id
    }
}
