//! The part of a screen that a target stands for when something is to be found `within` it.

use truetap_driver::{Element, ElementId, Role};

use crate::rows::{are_alike, is_page};
use crate::scene::Scene;
use crate::search::Found;

/// A heading's words may be wrapped in a link and a span.
const HEADING_DEPTH: usize = 3;

impl<'a> Scene<'a> {
    /// For each match of a target, the elements that make up its part of the screen.
    pub fn regions(&self, found: &Found) -> Vec<Vec<ElementId>> {
        let mut regions: Vec<Vec<ElementId>> = Vec::new();
        for element in found.elements.iter().filter_map(|id| self.screen.get(*id)) {
            let is_container = !element.labels.is_empty()
                && !element.invites_tap()
                && !matches!(element.role, Role::Image | Role::Heading);
            let is_title = found.by_text && !is_container;
            let region = if is_title { self.section_of(element) } else { vec![element.id] };
            if !regions.contains(&region) {
                regions.push(region);
            }
        }
        // A dialog and its own title are one place.
        let roots: Vec<ElementId> = regions.concat();
        let encloses = |root: ElementId, id: ElementId| id != root && self.screen.is_inside(id, root);
        regions.retain(|region| !roots.iter().any(|root| region.iter().all(|id| encloses(*root, *id))));
        regions
    }

    fn section_of(&self, text: &'a Element) -> Vec<ElementId> {
        let heading = self.screen.lineage(text.id).take(HEADING_DEPTH).find(|at| at.role == Role::Heading);
        match heading {
            Some(heading) => self.section_under(heading),
            None => self.box_titled_by(text).map(|it| it.id).into_iter().collect(),
        }
    }

    /// The row around some text, or else the box that it is the title of.
    fn box_titled_by(&self, text: &'a Element) -> Option<&'a Element> {
        let holds_more = |at: &Element| self.text(at.id) != self.text(text.id) || at.child_ids().count() > 1;
        // A row whose buttons show only on hover holds nothing more.
        let is_bare_row = |at: &Element| !at.classes.is_empty() && self.has_peer(at);
        let around = || self.screen.lineage(text.id).find(|at| holds_more(at) || is_bare_row(at));
        self.row_of(text.id).or_else(|| std::iter::successors(around(), |head| self.box_headed_by(head)).last())
    }

    /// A title and its subtitle are the head of a box, not the box.
    fn box_headed_by(&self, head: &'a Element) -> Option<&'a Element> {
        let is_whole = self.is_bounded(head) || self.screen.subtree(head.id).any(Element::invites_tap);
        let parent = self.screen.parent(head.id).filter(|parent| self.leads(head, parent) && !is_page(parent));
        parent.filter(|_| !is_whole && !self.has_peer(head))
    }

    /// Whether a sibling is another of its kind, with a name of its own.
    fn has_peer(&self, element: &Element) -> bool {
        self.siblings(element).any(|sibling| are_alike(element, sibling) && self.has_name(sibling, None))
    }

    fn section_under(&self, heading: &'a Element) -> Vec<ElementId> {
        let is_rival = |at: &Element| at.role == Role::Heading && at.id != heading.id && at.kind <= heading.kind;
        let holds_rival = |part: &Element| self.screen.subtree(part.id).any(is_rival);
        let mut section = heading;
        while let Some(parent) = self.screen.parent(section.id).filter(|_| !self.is_bounded(section)) {
            let is_only_heading = self.text(section.id) == self.text(heading.id) || section.role == Role::Banner;
            let is_shared = holds_rival(parent) || is_page(parent);
            if is_only_heading && is_shared {
                let rest = self.siblings_after(section).take_while(|sibling| !holds_rival(sibling));
                return std::iter::once(section).chain(rest).map(|part| part.id).collect();
            }
            if !is_only_heading && (is_shared || !self.leads(section, parent)) {
                break;
            }
            section = parent;
        }
        vec![section.id]
    }

    /// Whether a child has the first words of its parent.
    fn leads(&self, child: &Element, parent: &'a Element) -> bool {
        self.screen.children(parent).find(|it| self.has_text(it.id)).is_some_and(|first| first.id == child.id)
    }

    fn is_bounded(&self, element: &'a Element) -> bool {
        self.is_row(element)
            || matches!(element.role, Role::Dialog | Role::Form | Role::Group)
            || matches!(element.kind.as_str(), "section" | "aside")
    }
}
