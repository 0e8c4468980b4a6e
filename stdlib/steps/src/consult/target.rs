//! The last rung of the ladder: a model says where a target is, and is checked.

use std::hash::{DefaultHasher, Hash, Hasher};

use truetap_driver::{Area, Element, ElementId, Rect};
use truetap_inspect::Photo;
use truetap_locate::{Found, Phrase, Purpose, Scene, describe};
use truetap_model::Question;
use truetap_relocate::contradiction;
use truetap_types::{Family, Target};

use super::recall::{Answered, Meant};
use super::schema::{corners, number, text};
use super::{object, one_of, word_in};
use crate::Tester;
use crate::failures::{Outcome, quote};
use crate::sight::Extent;

const INSTRUCTIONS: &str = include_str!("../../prompts/locate.txt");
/// A page that never stops changing is asked about only so often in one step.
const MOST_SCREENS: usize = 2;
/// The viewport, and those below it.
const MOST_SHEETS: usize = 3;
const MOST_MEASURED: usize = 3000;
/// In points: how far a box's middle may be from its element, and how much is shown around an icon in a closer look.
const SLACK: f64 = 3.0;
const CLOSER_LOOK: f64 = 120.0;
/// In square points. An element that is larger holds more than an icon, unless the model's box is as large.
const LARGEST_ICON: f64 = 96.0 * 96.0;

/// Where the model says that the target is, and the words that it saw there.
struct Pointed {
    place: Rect,
    words: String,
}

/// The question that `doctor` asks too.
pub fn where_is(wanted: &str, picture: truetap_vision::Picture) -> Question {
    let found = one_of(&["no", "yes", "several"]);
    Question {
        instructions: INSTRUCTIONS.to_owned(),
        text: wanted.to_owned(),
        pictures: vec![picture],
        schema: Some(object([("found", found), ("text", text()), ("box", corners()), ("confidence", number())])),
    }
}

fn serves(element: &Element, purpose: Purpose) -> bool {
    matches!(purpose, Purpose::Tap | Purpose::Hover | Purpose::Choose | Purpose::Upload)
        || element.role.is_field()
        || element.state.intersects(truetap_driver::State::EDITABLE | truetap_driver::State::CHECKABLE)
}

impl Tester {
    /// Asks about this screen, unless that has been done. Returns whether there now is an answer.
    pub(super) async fn ask_for(&mut self, target: &Target, purpose: Purpose, found: &Found) -> Outcome<bool> {
        let mut hasher = DefaultHasher::new();
        // A clock or a count makes no new screen.
        self.screen.lines().iter().for_each(|line| line.text.replace(char::is_numeric, "").hash(&mut hasher));
        (target.to_string(), self.screen.elements().filter(|it| it.invites_tap()).count()).hash(&mut hasher);
        let (screen, asked) = (hasher.finish(), &mut self.consultation.screens);
        if asked.contains(&screen) || asked.len() >= MOST_SCREENS * (1 + self.consultation.answers.len()) {
            return Ok(false);
        }
        asked.push(screen);
        let words = self.setup.words.translate(&target.words());
        let note = self.note_on_page().await?;
        let wanted = format!("{}The element: {words}", note.unwrap_or_default());
        let (view, bottom) = (self.driver.viewport().rect(), self.survey().await?.page.bottom());
        let below =
            (1..MOST_SHEETS).map(|sheet| view.shifted(0.0, (sheet as f64 * view.height).min(bottom - view.height)));
        let mut sheets: Vec<Rect> = [view].into_iter().chain(below.filter(|it| it.y >= 1.0)).collect();
        sheets.dedup();
        let mut outcome = Err("it saw nothing of the kind".to_owned());
        for sheet in sheets {
            let photo = self.picture(if sheet == view { Area::Viewport } else { Area::Region(sheet) }, false).await?;
            let Some(pointed) = self.point_in(&photo, &wanted).await?.transpose() else { continue };
            outcome = match pointed {
                Ok(pointed) => self.bear_out(pointed, &photo, (&wanted, &words), (purpose, found)).await?,
                Err(why) => Err(why),
            };
            break;
        }
        let model = self.counsel()?.model.name().to_owned();
        self.consultation.refusal = outcome.as_ref().err().cloned();
        let answer = outcome.ok().map(|meant| Answered { target: target.clone(), meant, model, is_recalled: false });
        self.consultation.answers.extend(answer);
        Ok(self.consultation.refusal.is_none())
    }

    /// `None` if the model doesn't see it there.
    async fn point_in(&mut self, photo: &Photo, wanted: &str) -> Outcome<Result<Option<Pointed>, String>> {
        let asked = self.consult("locate", where_is(wanted, photo.picture.clone())).await?;
        Ok(asked.and_then(|answer| match word_in(&answer.json["found"]).as_str() {
            "no" | "false" => Ok(None),
            "several" => Err("it saw several that fit".to_owned()),
            _ => {
                // A model that answers in actions gives no confidence, and so rests on being chosen again.
                let is_action = answer.json["action"].is_string() && answer.json.get("confidence").is_none();
                self.lack_of_confidence(&answer).filter(|_| !is_action).map_or(Ok(()), Err)?;
                let place = photo.points_of(answer.place(&answer.json["box"]).map_err(|error| error.to_string())?);
                let words = answer.json["text"].as_str().filter(|it| it.contains(char::is_alphanumeric));
                Ok(Some(Pointed { place, words: words.unwrap_or_default().trim().to_owned() }))
            }
        }))
    }

    /// The controls and then the texts that can be seen, each with its box.
    async fn boxes_of_all(&self) -> Outcome<Vec<(ElementId, Rect)>> {
        let scene = Scene::new(&self.screen);
        let captions = self.screen.elements().filter(|it| it.captions.is_some() && it.is_seen());
        let all = scene.controls().into_iter().map(|(it, _)| it).chain(captions).chain(scene.members_of(Family::Text));
        let all: Vec<ElementId> = all.map(|it| it.id).take(MOST_MEASURED).collect();
        let measures = self.driver.measure(&all).await?;
        let seen =
            all.into_iter().zip(measures).filter_map(|(id, measure)| Some((id, measure.filter(|it| !it.covered)?.ink)));
        Ok(seen.filter(|(_, rect)| rect.area() > 0.0).collect())
    }

    /// The one element at a place that has these words; or, with none, the one wordless control.
    fn element_at(&self, Pointed { place, words }: &Pointed, boxes: &[(ElementId, Rect)]) -> Option<(ElementId, Rect)> {
        let (scene, phrase) = (Scene::new(&self.screen), Phrase::new(words));
        let there = boxes.iter().filter(|(_, rect)| rect.grown(SLACK).contains(place.centre()));
        let fitting = there.filter_map(|&(id, rect)| {
            let (subject, shown) = (scene.subject(id)?, self.screen.text_in(id));
            let mut said = [shown.clone(), scene.label_of(subject)]
                .into_iter()
                .chain(subject.labels.iter().map(|it| it.text.clone()));
            let is_alone = boxes
                .iter()
                .all(|(other, it)| *other == id || !place.contains(it.centre()) || it.intersection(&rect).is_some());
            let fits = match words.is_empty() {
                false => said.any(|text| phrase.is_in(&text)),
                true => {
                    let is_its_size = rect.area() <= LARGEST_ICON.max(2.0 * place.area());
                    subject.invites_tap() && !shown.contains(char::is_alphanumeric) && is_its_size && is_alone
                }
            };
            fits.then_some((subject.id, rect))
        });
        fitting.min_by(|one, other| one.1.area().total_cmp(&other.1.area()))
    }

    /// The words painted at a place, with the boxes of all that is painted.
    async fn painted_at(&mut self, pointed: &Pointed) -> Outcome<Option<Rect>> {
        let found = self.locate_in_pixels(&pointed.words.as_str().into(), Purpose::Tap, Extent::Page).await?;
        let marks: Vec<_> = found.iter().flat_map(|it| &it.elements).filter_map(|it| self.sight.mark(*it)).collect();
        Ok(marks.first().map(|it| it.rect).filter(|it| marks.len() == 1 && it.intersection(&pointed.place).is_some()))
    }

    async fn bear_out(
        &mut self,
        mut pointed: Pointed,
        photo: &Photo,
        (wanted, words): (&str, &str),
        (purpose, found): (Purpose, &Found),
    ) -> Outcome<Result<Meant, String>> {
        self.observe(truetap_driver::Depth::Thorough).await?;
        let mut boxes = self.boxes_of_all().await?;
        if pointed.words.is_empty() && self.element_at(&pointed, &boxes).is_none() {
            let mut closer = photo.crop(pointed.place.grown(CLOSER_LOOK));
            closer.picture = closer.picture.enlarged_to(900);
            pointed = self.point_in(&closer, wanted).await?.ok().flatten().unwrap_or(pointed);
        }
        let (meant, place, label) = match self.element_at(&pointed, &boxes) {
            Some((id, place)) => {
                let (scene, name) = (Scene::new(&self.screen), describe(&self.screen, id));
                let Some(element) = self.screen.get(id).filter(|it| serves(it, purpose)) else {
                    return Ok(Err(format!("it pointed to {name}, which is not a field")));
                };
                if found.missing_anchor.is_some() && !scene.fingerprint(element).row.is_empty() {
                    return Ok(Err(format!("it pointed to {name}, in a row that the target doesn't name")));
                }
                let is_same = |other: &ElementId| {
                    scene
                        .subject(*other)
                        .is_none_or(|it| it.id == id || (it.address.is_some() && it.address == element.address))
                };
                boxes.retain(|(other, _)| !is_same(other));
                (Meant::Element(id, scene.label_of(element)), place, scene.label_of(element))
            }
            None if pointed.words.is_empty() => {
                return Ok(Err("it pointed to no one thing that can be tapped".to_owned()));
            }
            None => match self.painted_at(&pointed).await?.filter(|_| matches!(purpose, Purpose::Tap | Purpose::Hover))
            {
                Some(place) => {
                    boxes.extend(self.sight.measures().filter_map(|(id, it)| Some((id, it?.rect))));
                    (Meant::Painted(pointed.words.clone()), place, pointed.words.clone())
                }
                None => return Ok(Err(format!("it read {} where those words are not", quote(&pointed.words)))),
            },
        };
        if let Some(how) = contradiction(words, &label) {
            return Ok(Err(format!("it pointed to {}, which {how}", quote(&label))));
        }
        let mut rivals: Vec<Rect> = Vec::new();
        for (_, rect) in boxes {
            rivals.extend(rivals.iter().all(|it| it.intersection(&rect).is_none()).then_some(rect));
        }
        let dissent = self.choose_again(wanted, photo, (place, pointed.words.is_empty()), rivals).await?;
        Ok(dissent.map_or(Ok(meant), |why| Err(format!("it pointed to {}, but {why}", quote(&label)))))
    }
}
