//! What a target is wanted for, which decides what may match and what comes first.

use truetap_driver::{Element, Role, State};

use crate::scene::Scene;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Tap,
    /// As for a tap, but it may be disabled.
    Hover,
    /// To enter or read a value.
    Fill,
    Choose,
    Tick,
    Upload,
    /// To read its text.
    Read,
    /// Only to see that it is there, so a mention in longer text will do. Every equal match is kept.
    See,
    /// Every equal match is kept, covered or not.
    Count,
    /// To find something else by.
    Anchor,
    /// To look inside it. A heading stands for its section.
    Region,
}

impl Purpose {
    /// Whether text beside a field stands for the field.
    pub(crate) fn wants_field(self) -> bool {
        matches!(self, Purpose::Fill | Purpose::Choose | Purpose::Tick | Purpose::Upload)
    }

    pub fn acts(self) -> bool {
        self.wants_field() || matches!(self, Purpose::Tap | Purpose::Hover)
    }
}

fn takes_value(element: &Element) -> bool {
    element.role.is_field()
        || element.state.intersects(State::EDITABLE | State::CHECKABLE)
        || element.value.is_some()
        || element.kind == "output"
}

impl<'a> Scene<'a> {
    /// The control that an element is, or is part of.
    pub(crate) fn control_around(&self, element: &Element) -> Option<&'a Element> {
        let is_control = |at: &&Element| (at.role.is_control() && at.role != Role::ListBox) || at.captions.is_some();
        self.screen.lineage(element.id).take_while(|at| at.role != Role::Document).find(is_control)
    }

    /// As `control_around`, or else something small that invites a tap.
    pub(crate) fn tappable_around(&self, element: &Element) -> Option<&'a Element> {
        let mut small =
            self.screen.lineage(element.id).take_while(|at| self.text(at.id).is_some() && at.kind != "body");
        small
            .find(|at| at.invites_tap() && at.role != Role::ListBox || at.captions.is_some())
            .or_else(|| self.control_around(element))
    }

    /// The element that a purpose would use in place of a match, and how well it suits; `None` if it can't serve.
    pub(crate) fn suit(&self, element: &'a Element, purpose: Purpose) -> Option<(&'a Element, u8)> {
        let control = self.control_around(element);
        let field = control.and_then(|control| self.screen.get(control.captions?));
        let only_inside = |is_it: &dyn Fn(&Element) -> bool| {
            let mut inside = self.screen.subtree(element.id).filter(|at| is_it(at) && self.is_present(at));
            inside.next().filter(|_| inside.next().is_none())
        };
        let find = |is_it: &dyn Fn(&Element) -> bool| {
            let direct = [Some(element), field, control].into_iter().flatten().find(|at| is_it(at));
            direct.or_else(|| only_inside(is_it))
        };
        let is_radio_group =
            |it: &Element| it.role == Role::Group && self.screen.subtree(it.id).any(|at| at.role == Role::Radio);
        let tappable = self.tappable_around(element);
        let for_tap =
            || (element, tappable.map_or(0, |at| if field.unwrap_or(at).is(State::EDITABLE) { 1 } else { 2 }));
        match purpose {
            Purpose::Tap | Purpose::Hover => Some(for_tap()),
            Purpose::Fill if is_radio_group(element) => Some((element, 0)),
            Purpose::Choose if is_radio_group(element) => Some((element, 3)),
            Purpose::Fill => find(&takes_value).map(|found| (found, 0)),
            Purpose::Tick => find(&|at| at.is(State::CHECKABLE)).map(|found| (found, 0)),
            Purpose::Choose => {
                let is_list = |at: &Element| matches!(at.role, Role::ComboBox | Role::ListBox);
                find(&is_list).map(|found| (found, 3)).or_else(|| Some(field.map_or_else(for_tap, |field| (field, 2))))
            }
            Purpose::Upload => find(&|at| at.role == Role::File).map(|found| (found, 3)).or_else(|| Some(for_tap())),
            Purpose::Region if control.is_some() => Some((element, 0)),
            Purpose::Region => {
                Some((element, if element.role == Role::Heading || !element.labels.is_empty() { 2 } else { 1 }))
            }
            // What is named `Total` holds the amount; text that says `Total` is its caption.
            Purpose::Read => Some((field.unwrap_or(element), u8::from(field.is_some() || !element.labels.is_empty()))),
            Purpose::See | Purpose::Count | Purpose::Anchor => Some((element, 0)),
        }
    }
}
