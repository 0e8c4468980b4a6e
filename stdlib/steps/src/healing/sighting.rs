//! Taking the fingerprint of what a target has named, and of what stands beside it.

use truetap_driver::{Element, ElementId, State};
use truetap_locate::{Scene, fold};
use truetap_relocate::{Key, Remembered};
use truetap_types::{Fingerprint, Target};

use super::Sighting;
use crate::Tester;
use crate::consult::Answered;
use crate::failures::Outcome;
use crate::reach::Reached;

/// How many of its family are listed on each side of an element.
const BESIDE_A_SIDE: usize = 15;
const MOST_NAMESAKES: usize = 3;
/// Beyond these, in either direction, nothing is looked at.
pub(crate) const FURTHEST_MEMBER: usize = 1500;
/// A loop that goes on longer teaches nothing more.
const MOST_USES: usize = 20;

impl Tester {
    /// All of it but the box. `members` is its family, and `place` its place among them.
    pub(crate) fn fingerprint<'a>(&self, scene: &Scene<'a>, members: &[&'a Element], place: usize) -> Fingerprint {
        let mut print = scene.fingerprint(members[place]);
        let label = |place: Option<usize>| {
            place.and_then(|it| members.get(it)).map(|it| scene.label_of(it)).unwrap_or_default()
        };
        print.between = print.row.is_empty().then(|| [label(place.checked_sub(1)), label(Some(place + 1))]);
        print.address = self.lasting_address(&print.address);
        print.rewrite(|text| self.lasting(text));
        print
    }

    /// Where each is on the whole page. What stays put as the page scrolls keeps its place in the viewport.
    pub(super) async fn page_boxes(&self, elements: &[ElementId]) -> Outcome<Vec<Option<[i32; 4]>>> {
        let top = self.screen.elements().find(|it| it.kind == "html").map(|it| it.id);
        let mut measures = self.driver.measure(&[elements, top.as_slice()].concat()).await?;
        let origin = top.and_then(|_| measures.pop().flatten()).map(|it| it.rect).unwrap_or_default();
        let boxes = elements.iter().zip(measures).map(|(element, measure)| {
            let (rect, is_fixed) = (measure?.rect, self.screen.lineage(*element).any(|at| at.is(State::NOTICE)));
            let (x, y) = if is_fixed { (rect.x, rect.y) } else { (rect.x - origin.x, rect.y - origin.y) };
            Some([x, y, rect.width, rect.height].map(|it| it.round() as i32))
        });
        Ok(boxes.collect())
    }

    /// The target of an action has named this element.
    pub(crate) async fn remember(&mut self, target: &Target, Reached { element, rect, .. }: Reached) -> Outcome<()> {
        self.recollection.touched.push(element);
        let Some(healing) = self.setup.healing.clone().filter(|_| !self.consultation.is_acting) else { return Ok(()) };
        let ((script, key), step) = (self.key_of(target), self.step_index());
        let used = (script.clone(), Key { after_uses: 0, ..key.clone() }, step);
        if key.after_uses > MOST_USES || self.recollection.uses.contains(&used) {
            return Ok(());
        }
        self.recollection.uses.push(used);
        // Even if nothing is to be written, so that a bad file is named before it is needed.
        let notebook = healing.memory.notebook(&script);
        let is_mended = self.recollection.stand_ins.iter().any(|(at, old, _)| (*at, old) == (step, target));
        // The page may have been scrolled since the repair measured it.
        let repaired = self.step().repairs.last_mut().filter(|_| is_mended).and_then(|repair| repair.after.as_mut());
        repaired.into_iter().for_each(|after| after.rect = Some(rect));
        let Some(sightings) = healing.sightings.filter(|_| !self.current.optional && !is_mended) else { return Ok(()) };
        let answer = self.answer_for(target).cloned();
        let model = answer.as_ref().map(|it| it.model.clone()).unwrap_or_default();
        if let Some(element) = answer.as_ref().and_then(Answered::painted) {
            let seen = Remembered { key, model, element, ..Remembered::default() };
            sightings.targets.lock().push(Sighting { script, step, seen, rect });
            return Ok(());
        }
        let Some((subject, mut seen)) = self.sighting(element, key) else { return Ok(()) };
        if answer.is_some() && seen.element.label.is_empty() {
            let recalled =
                notebook.recall(&seen.key).into_iter().find(|_| answer.as_ref().is_some_and(|it| it.is_recalled));
            seen.picture = match recalled {
                Some(known) => known.picture.clone(),
                None => self.thumbnail_of(subject).await?.map(|it| it.to_string()).unwrap_or_default(),
            };
        }
        seen.chosen_from = answer.map(|_| self.peers_of(subject)).unwrap_or_default();
        seen.model = model;
        // Asking for the box costs a round trip, and is needless if memory is to stay as it is.
        let known = notebook.recall(&seen.key).into_iter().find(|it| it.is_as(&seen)).map(|it| it.element.rect);
        seen.element.rect = match known {
            Some(rect) => rect,
            None => self.page_boxes(&[subject]).await?.pop().flatten(),
        };
        sightings.targets.lock().push(Sighting { script, step, seen, rect });
        Ok(())
    }

    fn sighting(&self, element: ElementId, key: Key) -> Option<(ElementId, Remembered)> {
        let scene = Scene::new(&self.screen);
        let subject = scene.subject(element)?;
        let mut members = scene.members_of(scene.name_tag(subject).family());
        let place = members.iter().position(|it| it.id == subject.id).unwrap_or_else(|| {
            members.push(subject);
            members.len() - 1
        });
        let mut element = self.fingerprint(&scene, &members, place);
        let whole_row = std::mem::take(&mut element.row);
        if !whole_row.is_empty() {
            let words = scene.telling_words(subject, &scene.fingerprint(subject).row);
            // The script may have said which row it means.
            let named: Vec<_> = whole_row
                .iter()
                .filter(|text| text.len() > 2 && fold(&key.target).contains(&fold(text)))
                .cloned()
                .collect();
            element.row = if named.is_empty() { words.iter().map(|text| self.lasting(text)).collect() } else { named };
        }
        let around = |reach: usize| {
            (place.saturating_sub(reach)..members.len().min(place + reach + 1)).filter(move |it| *it != place)
        };
        let marks = |other: usize| {
            let mut tag = scene.name_tag(members[other]);
            tag.rewrite(|text| self.lasting(text));
            Remembered::marks_of(&tag).collect::<Vec<_>>()
        };
        let mut beside: Vec<String> = around(BESIDE_A_SIDE).flat_map(marks).collect();
        beside.sort();
        beside.dedup();

        let row = scene.row_with(subject.id).filter(|_| !whole_row.is_empty());
        let could_be_it = |other: &usize| {
            row.is_none_or(|row| {
                self.screen.is_inside(members[*other].id, row.id) || scene.row_with(members[*other].id).is_none()
            })
        };
        let label = fold(&scene.label_of(subject));
        let namesakes: Vec<usize> = around(FURTHEST_MEMBER)
            .filter(|it| fold(&scene.label_of(members[*it])) == label)
            .filter(could_be_it)
            .collect();
        let mut rivals: Vec<usize> =
            around(1).filter(could_be_it).chain(namesakes.iter().copied().take(MOST_NAMESAKES)).collect();
        rivals.sort_unstable();
        rivals.dedup();
        let slim = |other: usize| {
            let print = self.fingerprint(&scene, &members, other);
            let neighbours = if namesakes.contains(&other) { print.neighbours.clone() } else { String::new() };
            Fingerprint {
                neighbours,
                between: None,
                headings: None,
                look: String::new(),
                short_path: String::new(),
                row: Vec::new(),
                is_item: false,
                ..print
            }
        };
        let rivals = rivals.into_iter().map(slim).collect();
        Some((
            subject.id,
            Remembered { key, namesakes: Some(namesakes.len()), beside, element, rivals, ..Remembered::default() },
        ))
    }
}
