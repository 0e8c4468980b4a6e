//! Elements in words, for messages.

use truetap_driver::{Element, ElementId, Label, LabelSource, Role, Screen};
use truetap_types::Target;

use crate::icons::MOST_PARTS;
use crate::scene::Scene;
use crate::text::fold;

const LONGEST_QUOTE: usize = 60;
const MOST_COMPARED: usize = 5000;

fn quoted(text: &str) -> String {
    format!("\"{}\"", truetap_types::shortened(text, LONGEST_QUOTE))
}

pub(crate) fn name_of(screen: &Screen, element: &Element) -> Option<String> {
    let label_of = |it: &Element| {
        let is_hidden = |label: &&Label| label.source == LabelSource::Unseen;
        it.labels.iter().min_by_key(is_hidden).map(|label| label.text.clone())
    };
    let text_of = |it: &Element| Some(screen.text_in(it.id)).filter(|text| !text.is_empty());
    let heading = || screen.subtree(element.id).find(|at| at.role == Role::Heading).and_then(text_of);
    match element.role {
        Role::Dialog | Role::Frame | Role::Form | Role::Group => {
            label_of(element).or_else(heading).or_else(|| text_of(element))
        }
        role if role.is_field() => label_of(element).or_else(|| text_of(element)),
        _ => {
            // A badge's count is no name for the cart that wears it.
            let words = text_of(element).filter(|text| text.contains(char::is_alphabetic) || element.labels.is_empty());
            words.or_else(|| screen.subtree(element.id).take(MOST_PARTS).find_map(label_of))
        }
    }
}

/// `<input#city>` or `<svg.icon-trash>`: the element, or the first part of it that has an id or a class.
fn markup_of(screen: &Screen, element: &Element) -> String {
    let tag = |part: &Element| {
        let id = part.native_id.as_ref().map(|id| format!("#{id}"));
        let class = || part.classes.split_whitespace().next().map(|class| format!(".{class}"));
        Some(format!("<{}{}>", part.kind, id.or_else(class)?))
    };
    screen.subtree(element.id).take(MOST_PARTS).find_map(tag).unwrap_or_else(|| format!("<{}>", element.kind))
}

/// `button "Add to cart"`.
pub fn describe(screen: &Screen, id: ElementId) -> String {
    let Some(element) = screen.get(id) else { return "an element that has gone".to_owned() };
    match name_of(screen, element) {
        Some(name) => format!("{} {}", element.role.noun(), quoted(&name)),
        None if element.role == Role::Generic => markup_of(screen, element),
        None => format!("{} {}", element.role.noun(), markup_of(screen, element)),
    }
}

impl Scene<'_> {
    /// As `describe`, with what tells it from its likes: its row, or the dialog that it is in.
    pub fn describe_in_place(&self, id: ElementId) -> String {
        let dialog = || self.screen.lineage(id).skip(1).find(|at| at.role == Role::Dialog);
        let landmark = || {
            self.screen
                .lineage(id)
                .find(|at| matches!(at.role, Role::Banner | Role::Footer | Role::Navigation | Role::Form))
        };
        let place = match (self.row_around(id), dialog(), landmark()) {
            (Some(row), ..) => format!(" in the row {}", quoted(&self.screen.text_in(row.id))),
            (_, Some(dialog), _) => format!(" in {}", describe(self.screen, dialog.id)),
            (.., Some(landmark)) => format!(" in the {}", landmark.role.noun().replace("banner", "header")),
            _ => String::new(),
        };
        describe(self.screen, id) + &place
    }

    /// The few things on the screen that are most like a target which named none.
    pub fn nearest_names(&self, target: &Target) -> Vec<String> {
        let words = match target {
            Target::Words(words) => fold(&self.words.translate(words)),
            Target::Query(query) => fold(&self.words.translate(query.text.as_deref().unwrap_or_default())),
        };
        let is_nameable = |it: &Element| it.invites_tap() || (it.has_own_text() && self.control_around(it).is_none());
        let named =
            self.elements.iter().filter(|it| self.is_present(it) && self.text(it.id).is_some() && is_nameable(it));
        let mut scored: Vec<(f64, String)> = Vec::new();
        for element in named.take(MOST_COMPARED).filter(|_| !words.is_empty()) {
            let Some(name) = name_of(self.screen, element).map(|name| fold(&name)) else { continue };
            let overlaps = name.len() > 2 && (name.contains(&words) || words.contains(&name));
            let likeness = strsim::normalized_damerau_levenshtein(&words, &name) + if overlaps { 0.5 } else { 0.0 };
            scored.extend((likeness >= 0.5).then(|| (likeness, describe(self.screen, element.id))));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        scored.dedup_by(|a, b| a.1 == b.1);
        scored.into_iter().take(3).map(|(_, name)| name).collect()
    }
}
