//! What an anchor answers to besides its labels. It is never touched, so it may be named more freely.

use truetap_driver::{Child, Element, State};

use crate::fit::Wanted;
use crate::scene::Scene;
use crate::text::fold;

impl<'a> Scene<'a> {
    pub(crate) fn holds_value(&self, field: &Element, wanted: &Wanted) -> bool {
        let value = field.value.as_deref().filter(|_| field.is_seen() && !field.is(State::PASSWORD));
        value.is_some_and(|value| fold(value) == wanted.key)
    }

    /// Whether neighbouring parts of an element make up the words: a first and a last name in their two cells.
    pub(crate) fn spells_out(&self, element: &'a Element, wanted: &Wanted) -> bool {
        if !self.folded_text(element.id).is_some_and(|text| text.contains(&wanted.key)) {
            return false;
        }
        let parts = self.parts_of(element);
        parts.windows(1).chain(parts.windows(2)).any(|run| fold(&run.join(" ")) == wanted.key)
    }

    /// The text of each block or control among an element's children, and of each stretch between them.
    fn parts_of(&self, element: &Element) -> Vec<String> {
        let (mut parts, mut stretch) = (Vec::new(), String::new());
        let stands_apart = |it: &Element| it.is(State::BLOCK) || it.invites_tap();
        for child in &element.children {
            match child {
                Child::Text(run) => stretch.push_str(run),
                Child::Element(id) if self.screen.get(*id).is_some_and(stands_apart) => {
                    parts.extend([std::mem::take(&mut stretch), self.text(*id).unwrap_or_default().to_owned()]);
                }
                Child::Element(id) => stretch.push_str(self.text(*id).unwrap_or_default()),
            }
        }
        parts.push(stretch);
        parts.retain(|part| !part.trim().is_empty());
        parts
    }
}
