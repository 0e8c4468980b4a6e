//! Which elements answer to some words, and how well.

use truetap_driver::{Element, LabelSource, Role, State};

use crate::fit::{Fit, Wanted, changes_meaning, is_figure};
use crate::scene::{Scene, own_text};
use crate::text::fold;

impl<'a> Scene<'a> {
    /// With `by_icon`, a control answers to its icon even if it has a name.
    pub(crate) fn fit_of(&self, element: &'a Element, wanted: &Wanted, by_icon: bool) -> Option<Fit> {
        let shown = self.text(element.id).filter(|text| !text.is_empty() && element.kind != "select");
        let has_own_words = element.has_own_text() && element.kind != "select";
        let own =
            (has_own_words && (shown.is_none() || element.child_ids().next().is_some())).then(|| own_text(element));
        let texts = shown.into_iter().chain(own.as_deref()).filter_map(|text| self.fit_of_text(element, text, wanted));
        let labels = element.labels.iter().filter(|label| label.source != LabelSource::Unseen);
        let labels = labels.filter_map(|label| self.fit_of_label(element, &label.text, wanted));
        let best = texts.chain(labels).max();
        let implied =
            best < Some(Fit::Implied) && self.may_be_icon(element, by_icon) && self.icon_means(element, wanted);
        if implied { Some(Fit::Implied) } else { best }
    }

    fn may_be_icon(&self, element: &Element, even_named: bool) -> bool {
        let is_picture = element.role == Role::Image || element.kind == "i" || !element.icon.is_empty();
        if !element.invites_tap() && !is_picture {
            return false;
        }
        let whole = self.control_around(element).unwrap_or(element);
        let wordless = self
            .text(whole.id)
            .is_some_and(|text| !text.contains(char::is_alphabetic) || text.eq_ignore_ascii_case("x"));
        let is_named = |part: &Element| part.labels.iter().any(|label| label.source != LabelSource::Unseen);
        even_named || (wordless && !self.screen.subtree(whole.id).take(8).any(is_named))
    }

    fn fit_of_text(&self, element: &'a Element, text: &str, wanted: &Wanted) -> Option<Fit> {
        let fit = wanted.fit(&fold(text), element.captions.is_some())?;
        // Text that runs over several blocks has no one meaning; each of its lines speaks for itself.
        let is_block_with_text = |child: &Element| child.is(State::BLOCK) && self.has_text(child.id);
        if fit < Fit::Synonym
            && self.text(element.id) == Some(text)
            && self.screen.children(element).any(is_block_with_text)
        {
            return None;
        }
        let Some(control) = self.control_around(element) else { return Some(fit) };
        let block = self.screen.lineage(element.id).find(|at| at.id == control.id || at.is(State::BLOCK))?;
        let mut lines = self.screen.lines_in(block.id).into_iter().filter(|line| line.block == block.id);
        let spaced = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let Some(line) = lines.find(|line| line.text.contains(&spaced)).filter(|line| line.text != spaced) else {
            return (fit > Fit::Mention
                && (self.text(element.id) == Some(text)
                    || element.captions.is_some()
                    || self.is_a_line_of(block, &spaced)))
            .then_some(fit);
        };
        // A piece of a control's line doesn't speak for it: `<b>Save</b> and add another`.
        let (before, after) = line.text.split_once(&spaced)?;
        let rest = fold(&format!("{before} {after}"));
        let stands_alone = |part: &str| !part.trim_start().starts_with(char::is_lowercase);
        match () {
            () if !fit.is_whole() => None,
            () if is_figure(&rest) && !is_figure(&spaced) => Some(Fit::Decorated),
            () => (!changes_meaning(&rest)
                && stands_alone(after)
                && stands_alone(&spaced)
                && spaced.contains(char::is_uppercase))
            .then_some(Fit::Part),
        }
    }

    fn is_a_line_of(&self, block: &Element, text: &str) -> bool {
        self.screen.lines_in(block.id).iter().any(|line| line.text == text)
    }

    fn fit_of_label(&self, element: &'a Element, label: &str, wanted: &Wanted) -> Option<Fit> {
        let folded = fold(label);
        let fit = wanted.fit(&folded, element.role.is_field())?;
        let control = self.control_around(element);
        let shown = fold(control.and_then(|control| self.text(control.id)).unwrap_or_default());
        if fit.is_whole() {
            // The name of an icon in `Delete all` is not the button's.
            let overruled = control.is_some_and(|control| control.id != element.id && control.role == Role::Button)
                && wanted.fit(&shown, false) == Some(Fit::Mention);
            return (!overruled).then_some(fit);
        }
        // `Delete Blue mug`, beside the words `Blue mug`, is that row's `Delete`.
        let names_its_row = control.is_some_and(|control| self.names_its_row(control, &folded, wanted));
        if names_its_row { Some(Fit::Decorated) } else { (fit > Fit::Mention || control.is_none()).then_some(fit) }
    }

    fn names_its_row(&self, control: &Element, label: &str, wanted: &Wanted) -> bool {
        let (Some(("", after)), Some(row)) = (wanted.rest_of(label), self.row_around(control.id)) else { return false };
        let subject = after.trim().trim_start_matches("of ").trim_start_matches("for ").trim_matches('"');
        let subject = subject.rsplit_once(" from ").map_or(subject, |(subject, _)| subject);
        let mut others = self.screen.subtree(row.id).filter(|at| !self.screen.is_inside(at.id, control.id));
        !subject.is_empty() && others.any(|at| self.text(at.id).is_some_and(|text| fold(text) == subject))
    }

    /// Whether it would answer to the words if it could be seen.
    pub(crate) fn is_latent(&self, element: &Element, wanted: &Wanted) -> bool {
        let is_it = |label: &truetap_driver::Label| wanted.fit(&fold(&label.text), false).is_some_and(Fit::is_whole);
        let unseen_text = element.labels.iter().any(|label| label.source == LabelSource::Unseen && is_it(label));
        unseen_text || (!self.is_present(element) && element.invites_tap() && element.labels.iter().any(is_it))
    }
}
