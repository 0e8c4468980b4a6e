//! Targets that show only while their row is hovered.

use truetap_driver::{Element, ElementId, Label, LabelSource};

use crate::fit::{Fit, Wanted};
use crate::rank::{MOST_MEASURED, nth_of};
use crate::scene::Scene;
use crate::search::Found;
use crate::text::fold;

impl<'a> Scene<'a> {
    /// Corrects what was found for the matches that can't be seen yet. `shown` are those that can.
    pub(crate) fn allow_for_latent(&self, found: &mut Found, shown: &[ElementId], wanted: &Wanted, nth: Option<i64>) {
        // The pointer is on one row at most, so several matches don't owe themselves to it.
        if shown.len() > 1 || shown.iter().any(|id| self.row_around(*id).is_none()) {
            return;
        }
        let matches = self.elements.iter().filter(|it| shown.contains(&it.id) || self.is_latent(it, wanted));
        let matches: Vec<ElementId> = matches.map(|it| it.id).take(MOST_MEASURED).collect();
        let in_rows = self.one_for_each_row(&[shown, &matches].concat());
        if nth.is_some() && in_rows.len() > 1 {
            let counted = nth_of(matches.into_iter().filter(|id| in_rows.contains(id)).collect(), nth);
            (found.elements, found.lead) = match counted.first() {
                Some(id) if !shown.contains(id) => (Vec::new(), Some(*id)),
                _ => (counted, None),
            };
        } else if let ([], [only]) = (shown, &matches[..]) {
            found.lead = Some(*only);
        } else if !shown.is_empty() {
            found.hidden_rivals = in_rows.into_iter().filter(|id| !shown.contains(id)).collect();
        }
    }

    /// Whether it would answer to the words if it could be seen.
    fn is_latent(&self, element: &'a Element, wanted: &Wanted) -> bool {
        let answers = |label: &Label| wanted.fit(&fold(&label.text), false).is_some_and(Fit::is_whole);
        if self.is_present(self.control_around(element).unwrap_or(element)) {
            return false;
        }
        let is_icon = || element.labels.is_empty() && self.icon_means(element, wanted);
        match element.invites_tap() {
            true => element.labels.iter().any(answers) || is_icon(),
            false => element.labels.iter().any(|label| label.source == LabelSource::Unseen && answers(label)),
        }
    }
}
