//! What a model has said a target means: in this step, or in an earlier run.

use truetap_driver::{Area, ElementId, Pending};
use truetap_locate::{Found, Purpose, Scene, fold};
use truetap_relocate::{Remembered, Weights, relocate};
use truetap_types::Target;
use truetap_vision::Thumbnail;

use crate::Tester;
use crate::failures::Outcome;
use crate::healing::FURTHEST_MEMBER;
use crate::sight::Extent;

/// The role in the fingerprint of words that only pixels show.
const PAINTED: &str = "painted";
const MOST_PEERS: usize = 50;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Meant {
    /// With the label that it had when it was chosen.
    Element(ElementId, String),
    Painted(String),
}

#[derive(Debug, Clone)]
pub(crate) struct Answered {
    pub target: Target,
    pub meant: Meant,
    pub model: String,
    pub is_recalled: bool,
}

impl Answered {
    pub fn rung(&self) -> &'static str {
        if self.is_recalled { "memory" } else { "model" }
    }

    /// What is remembered of painted words.
    pub fn painted(&self) -> Option<truetap_types::Fingerprint> {
        let Meant::Painted(words) = &self.meant else { return None };
        Some(truetap_types::Fingerprint { role: PAINTED.to_owned(), label: words.clone(), ..Default::default() })
    }
}

impl Tester {
    pub(crate) fn answer_for(&self, target: &Target) -> Option<&Answered> {
        self.consultation.answers.iter().find(|it| it.target == *target)
    }

    /// For an action's target that neither the tree nor OCR has found. `None` if the tree should be tried again first.
    pub(crate) async fn last_rung(
        &mut self,
        target: &Target,
        purpose: Purpose,
        found: Found,
        pending: &[Pending],
    ) -> Outcome<Option<Found>> {
        if !matches!(target, Target::Words(_)) || self.consultation.is_acting || self.current.optional {
            return Ok(Some(found));
        }
        let (script, key) = self.key_of(target);
        let notebook = self.setup.healing.as_ref().map(|it| it.memory.notebook(&script)).unwrap_or_default();
        let remembered = notebook.recall(&key);
        for old in remembered.iter().filter(|it| !it.model.is_empty()) {
            if self.answer_for(target).is_none() {
                let recalled = self.recall(old).await?;
                let answer =
                    |meant| Answered { target: target.clone(), meant, model: old.model.clone(), is_recalled: true };
                self.consultation.answers.extend(recalled.map(answer));
            }
        }
        if let Some(answered) = self.found_by_answer(target, purpose, pending).await? {
            return Ok(Some(answered));
        }
        // What the tree once named has been renamed or removed, and that is for healing to show.
        let is_due = self.setup.counsel.is_some()
            && remembered.iter().all(|it| !it.model.is_empty())
            && self.extent_due(target, pending) == Some(Extent::Page);
        Ok(if is_due && self.ask_for(target, purpose, &found).await? { None } else { Some(found) })
    }

    /// Forgets an answer whose element has gone or changed.
    async fn found_by_answer(
        &mut self,
        target: &Target,
        purpose: Purpose,
        pending: &[Pending],
    ) -> Outcome<Option<Found>> {
        let found = match self.answer_for(target).map(|it| it.meant.clone()) {
            Some(Meant::Element(id, label)) => {
                let element = self.screen.get(id).filter(|it| Scene::new(&self.screen).label_of(it) == label);
                element.map(|_| Found { elements: vec![id], ..Found::default() })
            }
            Some(Meant::Painted(words)) if pending.is_empty() => {
                let found = self.locate_in_pixels(&words.as_str().into(), purpose, Extent::Page).await?;
                found.filter(|it| it.elements.iter().all(|element| self.sight.mark(*element).is_some()))
            }
            _ => None,
        };
        self.consultation.answers.retain(|it| it.target != *target || found.is_some());
        Ok(found)
    }

    /// What tells an element with no label from the like of it.
    pub(crate) async fn thumbnail_of(&mut self, element: ElementId) -> Outcome<Option<Thumbnail>> {
        let Some(measure) = self.driver.measure(&[element]).await?.pop().flatten().filter(|it| it.rect.area() >= 1.0)
        else {
            return Ok(None);
        };
        Ok(Some(Thumbnail::of(&self.picture(Area::Region(measure.rect), true).await?.picture)))
    }

    /// The words of an element and of those of its kind, if it is in a row or has a figure.
    pub(crate) fn peers_of(&self, element: ElementId) -> Vec<String> {
        let scene = Scene::new(&self.screen);
        let Some(own) = scene.subject(element) else { return Vec::new() };
        let print = scene.fingerprint(own);
        let is_data = !print.row.is_empty() || print.label.contains(char::is_numeric);
        let members = if is_data { scene.members_of(print.family()) } else { Vec::new() };
        let peers =
            members.into_iter().filter(|it| (&it.kind, &it.classes) == (&own.kind, &own.classes)).take(MOST_PEERS);
        let words = |print: truetap_types::Fingerprint| [vec![print.label], print.row].concat().join(" | ");
        peers.map(|it| truetap_types::shortened(&self.lasting(&words(scene.fingerprint(it))), 120)).collect()
    }

    /// Only the very element will do. One that has changed is the model's to find again, or healing's.
    async fn recall(&mut self, old: &Remembered) -> Outcome<Option<Meant>> {
        let print = &old.element;
        if print.role == PAINTED {
            return Ok(Some(Meant::Painted(print.label.clone())));
        }
        let scene = Scene::new(&self.screen);
        let mut members = scene.members_of(print.family());
        members.truncate(2 * FURTHEST_MEMBER);
        let candidates: Vec<_> = (0..members.len()).map(|place| self.fingerprint(&scene, &members, place)).collect();
        let is_unmoved = |it: &truetap_types::Fingerprint| {
            (&it.path, &it.classes, &it.id) == (&print.path, &print.classes, &print.id)
                && print.row.iter().all(|words| it.row.contains(words))
        };
        let place = match print.label.is_empty() {
            true => candidates.iter().position(is_unmoved),
            false => relocate(old, &candidates, &Weights::default()).ok().map(|it| it.index),
        };
        let unnumbered = |label: &str| fold(label).replace(char::is_numeric, "");
        let Some(place) = place.filter(|it| unnumbered(&candidates[*it].label) == unnumbered(&print.label)) else {
            return Ok(None);
        };
        let (id, label) = (members[place].id, scene.label_of(members[place]));
        if self.peers_of(id) != old.chosen_from {
            return Ok(None);
        }
        let is_it = !print.label.is_empty()
            || self.thumbnail_of(id).await?.is_some_and(|now| old.picture.parse().is_ok_and(|then| now.is_like(&then)));
        Ok(is_it.then_some(Meant::Element(id, label)))
    }
}
