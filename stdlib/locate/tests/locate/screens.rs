//! Parts to declare screens with, and a search over them.

use truetap_driver::fake::{Node, block, inline, screen};
use truetap_driver::{Role, State};
use truetap_locate::{Need, Purpose, Scene};
use truetap_types::Target;

pub const NOTHING: [&str; 0] = [];

pub fn button(text: &str, id: &str) -> Node {
    block(Role::Button).text(text).id(id)
}

pub fn field(id: &str) -> Node {
    inline(Role::TextBox).state(State::EDITABLE).id(id)
}

pub fn line(text: &str) -> Node {
    tag("p").text(text)
}

pub fn tag(kind: &str) -> Node {
    block(Role::Generic).with(|element| element.kind = kind.to_owned())
}

/// The ids of the elements that a target names.
pub fn find(nodes: &[Node], target: impl Into<Target>, purpose: Purpose) -> Vec<String> {
    let ((screen, measures), target) = (screen(nodes.to_vec()), target.into());
    let mut scene = Scene::new(&screen);
    loop {
        match scene.locate(&target, purpose) {
            Ok(found) => {
                let ids = found.elements.iter().map(|id| screen.get(*id).unwrap().native_id.clone());
                return ids.map(Option::unwrap_or_default).collect();
            }
            Err(Need::Measures(ids)) => scene.learn_measures(ids.into_iter().map(|id| (id, Some(measures[&id])))),
            Err(need) => panic!("a declared screen can't answer {need:?}"),
        }
    }
}

pub fn tap(nodes: &[Node], words: &str) -> Vec<String> {
    find(nodes, words, Purpose::Tap)
}
