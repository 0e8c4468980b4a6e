//! Elements in words, for messages.

use truetap_driver::{Element, ElementId, LabelSource, Role, Screen, State};
use truetap_types::Target;

use crate::scene::Scene;
use crate::text::fold;

const LONGEST_QUOTE: usize = 60;
const MOST_COMPARED: usize = 5000;

fn quoted(text: &str) -> String {
    let shortened: String = text.chars().take(LONGEST_QUOTE).collect();
    format!("\"{shortened}{}\"", if shortened.len() < text.len() { "…" } else { "" })
}

fn name_of(screen: &Screen, element: &Element) -> Option<String> {
    let label = || {
        screen
            .subtree(element.id)
            .take(4)
            .flat_map(|it| &it.labels)
            .find(|it| it.source != LabelSource::Unseen)
            .map(|it| it.text.clone())
    };
    let text = || Some(screen.text_in(element.id)).filter(|text| !text.is_empty());
    let is_named_first =
        element.role.is_field() || matches!(element.role, Role::Dialog | Role::Frame | Role::Form | Role::Group);
    if is_named_first { label().or_else(text) } else { text().or_else(label) }
}

/// `button "Add to cart"`.
pub fn describe(screen: &Screen, id: ElementId) -> String {
    let Some(element) = screen.get(id) else { return "an element that has gone".to_owned() };
    match name_of(screen, element) {
        Some(name) => format!("{} {}", element.role.noun(), quoted(&name)),
        None => {
            let id = element.native_id.as_ref().map(|id| format!("#{id}"));
            let class =
                element.classes.split(' ').next().filter(|class| !class.is_empty()).map(|class| format!(".{class}"));
            let noun = if element.role == Role::Generic { String::new() } else { format!("{} ", element.role.noun()) };
            format!("{noun}<{}{}>", element.kind, id.or(class).unwrap_or_default())
        }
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
            Target::Words(words) => fold(words),
            Target::Query(query) => fold(query.text.as_deref().unwrap_or_default()),
        };
        let named = self.elements.iter().filter(|it| self.is_present(it) && self.text(it.id).is_some());
        let named = named.filter(|it| {
            it.role.is_control() || it.is(State::CLICKABLE) || it.has_own_text() && self.control_around(it).is_none()
        });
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
