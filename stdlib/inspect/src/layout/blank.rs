//! A screen, or its main part, with nothing on it.

use truetap_driver::{Form, Role};
use truetap_types::FindingKind;

use super::Suspect;
use super::proof::Proof;
use crate::drawing::Drawing;

/// An empty main part that takes less of the screen is a list with nothing in it yet.
const LEAST_MAIN: f64 = 0.4;

pub(super) fn suspects(drawing: &Drawing) -> Vec<Suspect> {
    let screen = drawing.layout.viewport.rect();
    let blank = |parts: &[usize], rect, message: &str| {
        Suspect::new(drawing, FindingKind::Blank, parts, rect, message.to_owned()).proved_by(Proof::Empty(rect))
    };
    let is_shown = |index: usize, rect| screen.intersection(&rect).is_some_and(|it| !drawing.is_hidden(index, it));
    let is_control = |index: &usize| drawing.parts[*index].role.is_control();
    let mut controls = (0..drawing.parts.len()).filter(is_control).filter_map(|it| Some((it, drawing.drawn[it]?)));
    let has_words = drawing.strokes.iter().any(|stroke| is_shown(stroke.part, stroke.drawn));
    if !has_words && !controls.any(|(index, rect)| is_shown(index, rect)) {
        return vec![blank(&[], screen, "the screen is blank")];
    }
    let is_content = |at: usize| drawing.parts[at].form != Form::Box || is_control(&at);
    let mains = (0..drawing.parts.len()).filter(|&index| drawing.parts[index].role == Role::Main);
    let empty = mains.filter(|&index| !drawing.subtree(index).any(is_content));
    let in_view = empty.filter_map(|index| Some((index, drawing.drawn[index]?.intersection(&screen)?)));
    let large = in_view.filter(|(_, rect)| rect.area() >= LEAST_MAIN * screen.area());
    large.map(|(index, rect)| blank(&[index], rect.grown(-4.0), "the main part of the screen is blank")).collect()
}
