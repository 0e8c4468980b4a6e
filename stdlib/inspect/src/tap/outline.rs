//! Whether the outline shows that a tap did something.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};
use truetap_driver::{Change, Child, Element, ElementId, LabelSource, Replaced, Role, Screen, State};

const SELECTION_CLASSES: [&str; 5] = ["selected", "active", "current", "chosen", "on"];

/// The control that a tap on an element presses; the element itself if there is none.
fn control_of(screen: &Screen, tapped: ElementId) -> Option<&Element> {
    let control = screen.lineage(tapped).take(5).find(|at| at.invites_tap() || at.captions.is_some());
    control.or(screen.get(tapped))
}

/// Whether a tap has nothing left to do: its target is chosen already, or is a field that takes the focus.
pub fn needs_no_effect(screen: &Screen, tapped: ElementId, address: &str) -> bool {
    let Some(control) = control_of(screen, tapped) else { return false };
    let control = control.captions.and_then(|field| screen.get(field)).unwrap_or(control);
    let is_chosen = |element: &Element| {
        let says_so = |class: &str| {
            let (stem, last) = class.rsplit_once(['-', '_']).unwrap_or(("", class));
            SELECTION_CLASSES.iter().any(|it| last.eq_ignore_ascii_case(it))
                && !stem.ends_with("not")
                && !stem.contains(':')
                && (last != "on" || stem.is_empty())
        };
        element.is(State::SELECTED) || element.classes.split(' ').any(says_so)
    };
    // A list item is often marked in its link's place; a marked panel says nothing of the buttons in it.
    let wrapper = screen.parent(control.id).filter(|parent| parent.role == Role::ListItem || parent.role == Role::Tab);
    let wrapper = wrapper.filter(|parent| parent.child_ids().count() == 1 && !parent.has_own_text());
    control.is(State::EDITABLE)
        || control.kind == "select"
        || (control.role == Role::Radio && control.is(State::CHECKED))
        || control.address.as_deref() == Some(address)
        || [Some(control), wrapper].into_iter().flatten().any(is_chosen)
}

/// How closely two elements are compared.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Words, values and states.
    Meaning,
    /// Styling and wordless parts too.
    Looks,
}

fn is_ripple(element: &Element) -> bool {
    let classes = element.classes.to_ascii_lowercase();
    !element.invites_tap()
        && !element.has_own_text()
        && (classes.contains("ripple") || classes.split(' ').any(|class| matches!(class, "ink" | "wave")))
}

/// Sums up what a person would notice of an element. `kept` children stand for themselves, and are not looked into.
fn sum_up<'a>(
    element: &Element,
    find: &impl Fn(ElementId) -> Option<&'a Element>,
    kept: &impl Fn(ElementId) -> bool,
    detail: Detail,
    sum: &mut FxHasher,
) {
    let state = element.state
        & (State::CHECKED | State::SELECTED | State::EXPANDED | State::DISABLED | State::READ_ONLY | State::PASSWORD);
    if !state.is_empty() || element.value.is_some() {
        (state, &element.value, &element.options).hash(sum);
    }
    if element.is_seen() {
        element
            .labels
            .iter()
            .filter(|label| label.source != LabelSource::Unseen)
            .for_each(|label| label.text.hash(sum));
        if detail == Detail::Looks && !is_ripple(element) {
            (&element.kind, element.look, &element.icon).hash(sum);
        }
    }
    for child in &element.children {
        match child {
            Child::Text(text) => text.split_whitespace().for_each(|word| sum.write(word.as_bytes())),
            Child::Element(id) if kept(*id) => id.hash(sum),
            Child::Element(id) => find(*id).into_iter().for_each(|child| sum_up(child, find, kept, detail, sum)),
        }
    }
}

fn summary<'a>(
    element: &Element,
    find: impl Fn(ElementId) -> Option<&'a Element>,
    kept: impl Fn(ElementId) -> bool,
    detail: Detail,
) -> u64 {
    let mut sum = FxHasher::default();
    sum_up(element, &find, &kept, detail, &mut sum);
    sum.finish()
}

/// Follows the changes after one tap.
pub struct TapWatch {
    /// The control, and how it looked when the pointer arrived.
    control: Option<(ElementId, u64)>,
    control_restyled: bool,
    changed: bool,
}

fn looks_of(screen: &Screen, element: &Element) -> u64 {
    summary(element, |id| screen.get(id), |_| false, Detail::Looks)
}

impl TapWatch {
    pub fn new(screen: &Screen, tapped: Option<ElementId>) -> TapWatch {
        let control = tapped.and_then(|tapped| control_of(screen, tapped));
        TapWatch { control: control.map(|it| (it.id, looks_of(screen, it))), control_restyled: false, changed: false }
    }

    /// `screen` is as the change left it.
    pub fn note(&mut self, screen: &Screen, change: &Change, replaced: &Replaced) {
        if self.changed || change.discovered {
            return;
        }
        for now in change.elements.iter().filter(|element| !change.ambient.contains(&element.id)) {
            let Some(was) = replaced.elements.get(&now.id).filter(|_| screen.shows(now.id)) else { continue };
            let earlier: FxHashSet<ElementId> = was.child_ids().collect();
            let kept: FxHashSet<ElementId> = now.child_ids().filter(|id| earlier.contains(id)).collect();
            let differs = |detail| {
                let find_old = |id| replaced.elements.get(&id).map(|it| &**it).or_else(|| screen.get(id));
                summary(was, find_old, |id| kept.contains(&id), detail)
                    != summary(now, |id| screen.get(id), |id| kept.contains(&id), detail)
            };
            // A press restyles its own control for a moment, whether or not it works.
            let in_control = self.control.is_some_and(|(control, _)| screen.is_inside(now.id, control));
            self.control_restyled |= in_control;
            self.changed |= differs(if in_control { Detail::Meaning } else { Detail::Looks });
        }
    }

    /// With `settled`, a lasting change to the control's own looks counts too.
    pub fn saw_effect(&self, screen: &Screen, settled: bool) -> bool {
        let restyled = |(control, looks)| screen.get(control).is_some_and(|control| looks_of(screen, control) != looks);
        self.changed || (settled && self.control_restyled && self.control.is_some_and(restyled))
    }
}

#[cfg(test)]
mod tests {
    use truetap_driver::fake::{Node, block, declare, inline, screen};

    use super::*;

    const BUTTON: ElementId = ElementId { document: 0, node: 1 };
    const NOTE: ElementId = ElementId { document: 0, node: 2 };

    fn page(button_look: u32, note: &str) -> [Node; 2] {
        [inline(Role::Button).text("Add").with(|it| it.look = button_look), block(Role::Generic).text(note)]
    }

    /// Whether an effect is seen at once, and once settled.
    fn judge(pages: impl IntoIterator<Item = [Node; 2]>, ambient: &[ElementId]) -> (bool, bool) {
        let (mut screen, _) = screen(page(0, "1 item"));
        let mut watch = TapWatch::new(&screen, Some(BUTTON));
        for page in pages {
            let change = Change { ambient: ambient.iter().copied().collect(), ..declare(page).0 };
            let replaced = screen.apply(&change);
            watch.note(&screen, &change, &replaced);
        }
        (watch.saw_effect(&screen, false), watch.saw_effect(&screen, true))
    }

    #[test]
    fn new_words_are_an_effect_unless_the_page_wrote_them_by_itself() {
        assert_eq!(judge([page(0, "2 items")], &[]), (true, true));
        assert_eq!(judge([page(0, "2 items")], &[NOTE]), (false, false));
        assert_eq!(judge([page(0, "1 item")], &[]), (false, false));
    }

    #[test]
    fn a_controls_new_look_counts_only_if_it_lasts() {
        assert_eq!(judge([page(7, "1 item")], &[]), (false, true));
        assert_eq!(judge([page(7, "1 item"), page(0, "1 item")], &[]), (false, false));
    }

    #[test]
    fn a_ripple_is_no_effect_but_another_new_part_is() {
        let with_part = |class| {
            let [button, note] = page(0, "1 item");
            [button, note.child(inline(Role::Generic).class(class))]
        };
        assert_eq!(judge([with_part("ripple")], &[]), (false, false));
        assert_eq!(judge([with_part("tick")], &[]), (true, true));
    }

    #[test]
    fn only_the_chosen_control_itself_may_do_nothing() {
        let link = || inline(Role::Link).text("All");
        let cases = [
            (block(Role::Generic).child(link().class("is-active")), true),
            (block(Role::ListItem).class("selected").child(link()), true),
            (block(Role::Generic).class("tab-pane active").child(link()), false),
            (block(Role::Generic).child(link().class("inactive not-selected")), false),
        ];
        for (node, expected) in cases {
            assert_eq!(needs_no_effect(&screen([node]).0, ElementId { document: 0, node: 2 }, "/"), expected);
        }
    }
}
