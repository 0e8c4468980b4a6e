//! Which elements answer to some words, and how well.

use truetap_driver::{Child, Element, Label, LabelSource, Role, State};

use crate::fit::{Fit, Wanted, changes_meaning, is_figure};
use crate::gather::Match;
use crate::icons::MOST_PARTS;
use crate::scene::{Scene, own_text};
use crate::text::{fold, is_among};

/// Words that are pinned on a label, in an element of their own.
const BADGES: &str = "New NEW Beta BETA Pro PRO Hot HOT Required Optional 必須 任意";

/// Whether a label says more than an icon set's own name for the picture, as in `anticon-delete`.
fn is_real_name(element: &Element, label: &Label) -> bool {
    !element.classes.contains(&format!("icon-{}", label.text))
}

/// How a piece of a control's line speaks for the control. `<b>Save</b> and add another` doesn't.
fn fit_of_piece(piece: &str, line: &str) -> Option<Fit> {
    let (before, after) = line.split_once(piece)?;
    let rest = format!("{before} {after}");
    if (is_figure(&rest) || is_among(rest.trim(), BADGES)) && !is_figure(piece) {
        return Some(Fit::Decorated);
    }
    // A title and its description each begin with a capital. An avatar's initials may come first.
    let starts_anew = |part: &str| !part.trim_start().starts_with(char::is_lowercase);
    let is_initials = before.trim().chars().count() <= 2 && before.trim().chars().all(char::is_uppercase);
    let comes_first = is_initials || !before.contains(char::is_alphabetic);
    let is_title = comes_first && starts_anew(piece) && piece.contains(char::is_uppercase);
    (is_title && starts_anew(after) && !changes_meaning(&fold(&rest))).then_some(Fit::Part)
}

impl<'a> Scene<'a> {
    /// All that answers to the words. With `by_icon`, a control answers to its icon even if it has a name.
    pub(crate) fn labelled(&self, wanted: &Wanted, by_icon: bool) -> Vec<Match<'a>> {
        let search = || {
            let present = self.elements.iter().filter(|element| self.is_present(element));
            present.filter_map(|element| Some((*element, self.fit_of(element, wanted, by_icon)?))).collect()
        };
        self.known_labels.borrow_mut().entry((wanted.folded.clone(), by_icon)).or_insert_with(search).clone()
    }

    fn fit_of(&self, element: &'a Element, wanted: &Wanted, by_icon: bool) -> Option<Fit> {
        let labels = element.labels.iter().filter(|label| label.source != LabelSource::Unseen);
        let by_label = labels.filter_map(|label| self.fit_of_label(element, &label.text, wanted)).max();
        let by_voice = self.spoken_name(element).and_then(|name| self.fit_of_label(element, &name, wanted));
        let best = self.fit_of_shown(element, wanted).max(by_label).max(by_voice);
        let is_implied =
            best < Some(Fit::Implied) && self.may_be_icon(element, by_icon) && self.icon_means(element, wanted);
        if is_implied { Some(Fit::Implied) } else { best }
    }

    /// The name of a control that has words for screen readers only.
    fn spoken_name(&self, control: &Element) -> Option<String> {
        if !control.role.is_control() || !control.is_seen() || control.role.is_field() {
            return None;
        }
        let parts = || self.screen.subtree(control.id).take(MOST_PARTS);
        parts().flat_map(|part| &part.labels).find(|label| label.source == LabelSource::Unseen)?;
        let mut name = String::new();
        self.speak(control, &mut name);
        Some(name)
    }

    fn speak(&self, element: &Element, name: &mut String) {
        for label in element.labels.iter().filter(|label| label.source == LabelSource::Unseen) {
            name.push_str(&format!(" {} ", label.text));
        }
        for child in &element.children {
            match child {
                Child::Text(run) => name.push_str(run),
                Child::Element(id) => self.screen.get(*id).into_iter().for_each(|child| self.speak(child, name)),
            }
        }
    }

    fn may_be_icon(&self, element: &Element, even_named: bool) -> bool {
        let is_picture = element.role == Role::Image || element.kind == "i" || !element.icon.is_empty();
        if !element.invites_tap() && !is_picture {
            return false;
        }
        let whole = self.control_around(element).unwrap_or(element);
        let is_glyph = |text: &str| !text.contains(char::is_alphabetic) || text.eq_ignore_ascii_case("x");
        if !even_named && !self.text(whole.id).is_some_and(is_glyph) {
            return false;
        }
        let is_named = |part: &Element| part.labels.iter().any(|label| is_real_name(part, label));
        even_named || !self.screen.subtree(whole.id).take(MOST_PARTS).any(is_named)
    }

    /// By all the text that it shows, or by its own words apart from its children's.
    fn fit_of_shown(&self, element: &'a Element, wanted: &Wanted) -> Option<Fit> {
        // A select shows its value, which is not its name.
        if element.kind == "select" || self.folded_text(element.id).is_some_and(|text| !wanted.may_be_in(text)) {
            return None;
        }
        let all = self.text(element.id).filter(|text| !text.is_empty());
        let has_more = all.is_none() || element.child_ids().next().is_some();
        let own = (has_more && element.has_own_text()).then(|| own_text(element));
        all.into_iter().chain(own.as_deref()).filter_map(|text| self.fit_of_text(element, text, wanted)).max()
    }

    fn fit_of_text(&self, element: &'a Element, text: &str, wanted: &Wanted) -> Option<Fit> {
        let fit = wanted.fit(&fold(text), element.captions.is_some())?;
        let is_all_text = self.text(element.id) == Some(text);
        // Text that runs over several blocks has no one meaning; each of its lines speaks for itself.
        let is_block_with_text = |child: &Element| child.is(State::BLOCK) && self.has_text(child.id);
        if fit < Fit::Synonym && is_all_text && self.screen.children(element).any(is_block_with_text) {
            return None;
        }
        let Some(control) = self.control_around(element) else { return Some(fit) };
        let block = self.screen.lineage(element.id).find(|at| at.id == control.id || at.is(State::BLOCK))?;
        let piece = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let lines = self.screen.lines_in(block.id);
        match lines.iter().find(|line| line.block == block.id && line.text.contains(&piece)) {
            Some(line) if line.text != piece => fit_of_piece(&piece, &line.text).filter(|_| fit.is_whole()),
            Some(_) => Some(fit).filter(|fit| *fit > Fit::Mention),
            None => Some(fit).filter(|fit| *fit > Fit::Mention && (is_all_text || element.captions.is_some())),
        }
    }

    fn fit_of_label(&self, element: &'a Element, label: &str, wanted: &Wanted) -> Option<Fit> {
        let folded = fold(label);
        let fit = wanted.fit(&folded, element.role.is_field())?;
        let Some(control) = self.control_around(element) else { return Some(fit) };
        if fit.is_whole() {
            // The name of an icon in `Delete all` is not the button's.
            let shown = self.folded_text(control.id).unwrap_or_default();
            let is_overruled = control.id != element.id
                && control.role == Role::Button
                && wanted.fit(shown, false) == Some(Fit::Mention);
            return (!is_overruled).then_some(fit);
        }
        if self.names_its_row(control, &folded, wanted) {
            return Some(Fit::Decorated);
        }
        Some(fit).filter(|fit| *fit > Fit::Mention)
    }

    /// `Delete Blue mug`, beside the words `Blue mug`, is that row's `Delete`.
    fn names_its_row(&self, control: &Element, label: &str, wanted: &Wanted) -> bool {
        let (Some(("", after)), Some(row)) = (wanted.rest_of(label), self.row_around(control.id)) else { return false };
        let subject = after.trim().trim_start_matches("of ").trim_start_matches("for ");
        let subject = subject.rsplit_once(" from ").map_or(subject, |(subject, _)| subject).trim_matches('"');
        let mut others = self.screen.subtree(row.id).filter(|at| !self.screen.is_inside(at.id, control.id));
        let is_subject = |text: &str| fold(text) == subject;
        !subject.is_empty() && others.any(|at| self.text(at.id).is_some_and(is_subject) || is_subject(&own_text(at)))
    }
}
