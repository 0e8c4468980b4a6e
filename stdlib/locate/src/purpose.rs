//! What a target is wanted for, which decides what may match and what comes first.

use truetap_driver::{Element, Role, Screen, State};

use crate::rows::only;
use crate::scene::Scene;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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

/// How well an element serves a purpose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Suit {
    Poor,
    Fair,
    Good,
    Better,
    Best,
}

fn takes_value(element: &Element) -> bool {
    element.role.is_field()
        || element.state.intersects(State::EDITABLE | State::CHECKABLE)
        || element.value.is_some()
        || element.kind == "output"
}

/// Whether it is a group of radio buttons, by its role or by holding no other field. It is filled by choosing one.
pub fn is_radio_group(screen: &Screen, element: &Element) -> bool {
    let fields = || screen.subtree(element.id).filter(|at| at.role.is_field());
    let is_radio = |at: &Element| at.role == Role::Radio;
    let is_one_choice = element.role.is_control() || element.captions.is_some();
    fields().any(is_radio) && (element.role == Role::Group || (!is_one_choice && fields().all(is_radio)))
}

impl<'a> Scene<'a> {
    /// The control that an element is, or is part of. A field's label counts as one.
    pub(crate) fn control_around(&self, element: &Element) -> Option<&'a Element> {
        let is_control = |at: &&Element| (at.role.is_control() && at.role != Role::ListBox) || at.captions.is_some();
        self.screen.lineage(element.id).take_while(|at| at.role != Role::Document).find(is_control)
    }

    /// As `control_around`, or else something small that invites a tap.
    pub(crate) fn tappable_around(&self, element: &Element) -> Option<&'a Element> {
        let is_small = |at: &&Element| self.text(at.id).is_some() && at.kind != "body";
        let is_tappable = |at: &&Element| (at.invites_tap() && at.role != Role::ListBox) || at.captions.is_some();
        self.screen.lineage(element.id).take_while(is_small).find(is_tappable).or_else(|| self.control_around(element))
    }

    /// The field whose label an element is, or is part of.
    pub(crate) fn field_captioned_by(&self, element: &Element) -> Option<&'a Element> {
        self.screen.get(self.control_around(element)?.captions?)
    }

    /// The element that a purpose would use in place of a match, and how well it suits; `None` if it can't serve.
    pub(crate) fn suit(&self, element: &'a Element, purpose: Purpose) -> Option<(&'a Element, Suit)> {
        let for_tap = || (element, self.suit_for_tap(element));
        let field = self.field_captioned_by(element);
        let is_named = !element.labels.is_empty();
        Some(match purpose {
            Purpose::Tap | Purpose::Hover => for_tap(),
            Purpose::Fill | Purpose::Choose if is_radio_group(self.screen, element) => (element, Suit::Best),
            Purpose::Fill => {
                let field = self.field_for(element, takes_value)?;
                // An open list shares its field's name, and a checkbox may share a text field's.
                let is_lesser = field.role == Role::ListBox || field.is(State::CHECKABLE);
                (field, if is_lesser { Suit::Good } else { Suit::Best })
            }
            Purpose::Tick => (self.field_for(element, |at| at.is(State::CHECKABLE))?, Suit::Best),
            Purpose::Choose => match self.field_for(element, |at| matches!(at.role, Role::ComboBox | Role::ListBox)) {
                Some(list) => (list, if list.role == Role::ComboBox { Suit::Best } else { Suit::Better }),
                None => field.map_or_else(for_tap, |field| (field, Suit::Good)),
            },
            Purpose::Upload => {
                self.field_for(element, |at| at.role == Role::File).map_or_else(for_tap, |field| (field, Suit::Best))
            }
            Purpose::Region if self.control_around(element).is_some() && !self.is_in_heading(element) => {
                (element, Suit::Poor)
            }
            Purpose::Region if is_named || self.is_in_heading(element) => (element, Suit::Good),
            Purpose::Region => (element, Suit::Fair),
            // What is named `Total` holds the amount; text that says `Total` is its caption.
            Purpose::Read if is_named || field.is_some() => (field.unwrap_or(element), Suit::Good),
            Purpose::Read | Purpose::See | Purpose::Count | Purpose::Anchor => (element, Suit::Poor),
        })
    }

    pub(crate) fn is_in_heading(&self, element: &Element) -> bool {
        self.screen.lineage(element.id).any(|at| at.role == Role::Heading)
    }

    /// A `Search` button comes before the field with that placeholder.
    fn suit_for_tap(&self, element: &Element) -> Suit {
        match self.tappable_around(element) {
            None => Suit::Poor,
            Some(tappable) if self.field_captioned_by(element).unwrap_or(tappable).is(State::EDITABLE) => Suit::Fair,
            Some(_) => Suit::Good,
        }
    }

    /// The field of some kind that a match is, labels, is part of, or alone holds.
    fn field_for(&self, element: &'a Element, is_it: impl Fn(&Element) -> bool) -> Option<&'a Element> {
        let direct = [Some(element), self.field_captioned_by(element), self.control_around(element)];
        let whole = self.control_around(element).unwrap_or(element);
        let inside = || only(self.screen.subtree(whole.id).filter(|at| is_it(at) && self.is_present(at)));
        let field = direct.into_iter().flatten().find(|at| is_it(at)).or_else(inside)?;
        Some(self.stand_in_for(field).unwrap_or(field))
    }

    /// The widget that a library draws after a select that it has hidden.
    fn stand_in_for(&self, select: &'a Element) -> Option<&'a Element> {
        let widget = self.siblings_after(select).next().filter(|_| select.kind == "select" && !select.is_seen())?;
        self.screen.subtree(widget.id).find(|at| at.role == Role::ComboBox && at.kind != "select" && at.is_seen())
    }
}
