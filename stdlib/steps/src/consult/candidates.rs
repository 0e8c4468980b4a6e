//! Having an element chosen again, from shuffled and numbered candidates.

use truetap_driver::Rect;
use truetap_inspect::Photo;
use truetap_model::Question;
use truetap_vision::Picture;

use super::review::shuffled;
use super::schema::{none_or_up_to, text};
use super::{object, one_of, word_in};
use crate::Tester;
use crate::failures::Outcome;

const INSTRUCTIONS: &str = include_str!("../../prompts/choose.txt");
const MOST_RIVALS: usize = 6;
/// In points. A model can't make out a smaller icon in a whole screen.
const SMALL: f64 = 48.0;

fn pictures_of(photo: &Photo, places: &[Rect]) -> Vec<Picture> {
    let mut numbered = photo.picture.clone();
    places.iter().zip(1..).for_each(|(place, number)| numbered.number(photo.pixels_of(*place), number));
    let is_any_small = places.iter().any(|place| place.width.max(place.height) < SMALL);
    let crops: Vec<Picture> = places.iter().map(|place| photo.crop(*place).picture).collect();
    [numbered].into_iter().chain(is_any_small.then(|| Picture::line_up(&crops))).collect()
}

impl Tester {
    /// The place that the reviewer chooses, or why it gave no answer.
    async fn choice_among(
        &mut self,
        wanted: &str,
        photo: &Photo,
        places: &[Rect],
    ) -> Outcome<Result<Option<Rect>, String>> {
        let choices = none_or_up_to(places.len());
        let question = Question {
            instructions: INSTRUCTIONS.to_owned(),
            text: format!("The elements are numbered from 1 to {}.\n{wanted}", places.len()),
            pictures: pictures_of(photo, places),
            schema: Some(object([("reason", text()), ("choice", one_of(&choices))])),
        };
        Ok(self.consult_reviewer("choose", question).await?.and_then(|answer| {
            let place = choices.iter().position(|it| *it == word_in(&answer.json["choice"]));
            let place = place.ok_or("it chose neither a number nor none")?;
            Ok(place.checked_sub(1).map(|place| places[place]))
        }))
    }

    /// Why the place is not borne out, if it isn't. An icon has no words to check, so with it left out, none must be chosen.
    pub(super) async fn choose_again(
        &mut self,
        wanted: &str,
        photo: &Photo,
        (place, is_icon): (Rect, bool),
        mut rivals: Vec<Rect>,
    ) -> Outcome<Option<String>> {
        rivals.retain(|it| it.intersection(&place).is_none() && photo.rect.contains(it.centre()));
        rivals.sort_by(|one, other| one.distance(&place).total_cmp(&other.distance(&place)));
        rivals.truncate(MOST_RIVALS);
        let mut places = shuffled(rivals.iter().copied().chain([place]));
        // A model that can't see says 1.
        let is_first = places[0] == place;
        places.rotate_left(usize::from(is_first));
        Ok(match self.choice_among(wanted, photo, &places).await? {
            Err(why) => Some(format!("asked again, it gave no answer: {why}")),
            Ok(chosen) if chosen != Some(place) => Some("it was not chosen again from numbered candidates".to_owned()),
            Ok(_) if !is_icon || rivals.is_empty() => None,
            Ok(_) => (self.choice_among(wanted, photo, &shuffled(rivals)).await? != Ok(None))
                .then(|| "with that one left out, it did not answer none".to_owned()),
        })
    }
}
