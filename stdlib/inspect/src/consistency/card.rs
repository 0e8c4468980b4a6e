//! The picture, the title and the price in a capture.

use truetap_driver::{Form, Passage, Rect, Role, Traits};
use truetap_vision::matching::{Shown, is_flat};

use super::price::Price;
use crate::drawing::Drawing;
use crate::{Photo, View};

/// A smaller picture is an icon.
pub(super) const SMALLEST_PICTURE: f64 = 28.0;
/// With more words than this beside it, a price is only mentioned.
const MOST_WORDS_BY_A_PRICE: usize = 3;

#[derive(Debug, Clone)]
pub struct Card {
    pub(super) picture: Option<Shown>,
    pub(super) title: Option<String>,
    pub(super) price: Option<Price>,
}

pub(super) fn font_size(drawing: &Drawing, passage: &Passage) -> f64 {
    passage.runs.iter().map(|&run| f64::from(drawing.parts[run].look.font_size)).fold(0.0, f64::max)
}

/// How much a passage stands out as a title.
pub(super) fn prominence(drawing: &Drawing, passage: &Passage) -> f64 {
    let around = || drawing.layout.lineage(passage.runs[0]).take(4).map(|at| &drawing.parts[at]);
    let says_so = |classes: &str| ["title", "name"].iter().any(|word| classes.to_ascii_lowercase().contains(word));
    let is_in = |role: Role| around().any(|it| it.role == role);
    let weight = match () {
        () if is_in(Role::Heading) => 1.6,
        () if around().any(|it| says_so(&it.classes)) => 1.5,
        () if is_in(Role::Button) || around().take(2).any(|it| it.is(Traits::PLACED)) => 0.5,
        () if is_in(Role::Link) => 1.1,
        () => 1.0,
    };
    font_size(drawing, passage) * weight
}

/// The prices that a passage asks, not one that is struck out, and how many words it has besides.
fn asked_in(drawing: &Drawing, passage: &Passage) -> (Vec<Price>, usize) {
    let is_old = |run: usize| {
        let classes =
            drawing.parts[run].parent.map(|at| drawing.parts[at].classes.to_ascii_lowercase()).unwrap_or_default();
        let says_so = classes
            .split([' ', '-', '_'])
            .any(|word| matches!(word, "was" | "old" | "compare" | "original" | "strike"));
        drawing.parts[run].is(Traits::STRUCK) || says_so
    };
    let mut text = String::new();
    for (place, &run) in passage.runs.iter().enumerate() {
        let part = &drawing.parts[run];
        let before = place.checked_sub(1).map(|before| &drawing.parts[passage.runs[before]]);
        // Cents may be raised and small, in place of a point.
        let is_cents = part.text.trim().len() == 2
            && part.text.trim().bytes().all(|it| it.is_ascii_digit())
            && text.ends_with(|it: char| it.is_ascii_digit())
            && before.is_some_and(|it| it.look.font_size > part.look.font_size);
        text += if is_cents {
            "."
        } else if before.is_some_and(|it| it.rect.gap_x(&part.rect) > 3.0) {
            " "
        } else {
            ""
        };
        text += if is_old(run) { " " } else { &part.text };
    }
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let words = Price::removed_from(&text).split_whitespace().filter(|it| it.contains(char::is_alphabetic)).count();
    (Price::asked_in(&text), words)
}

pub(super) fn has_price(drawing: &Drawing, passage: &Passage) -> bool {
    passage.text.contains(|it: char| it.is_ascii_digit()) && !asked_in(drawing, passage).0.is_empty()
}

/// The prices that stand out most among some passages, each with its box.
pub(super) fn main_prices<'a>(drawing: &Drawing, passages: impl Iterator<Item = &'a Passage>) -> Vec<(Price, Rect)> {
    let mut priced: Vec<_> =
        passages.map(|it| (it, asked_in(drawing, it))).filter(|(_, (prices, _))| !prices.is_empty()).collect();
    let some_stand_alone = priced.iter().any(|(_, (_, words))| *words <= MOST_WORDS_BY_A_PRICE);
    priced.retain(|(_, (_, words))| *words <= MOST_WORDS_BY_A_PRICE || !some_stand_alone);
    let largest = priced.iter().map(|(passage, _)| font_size(drawing, passage)).fold(0.0, f64::max);
    priced.retain(|(passage, _)| font_size(drawing, passage) >= 0.9 * largest);
    // After a price that stands alone, one with words is for members, or by the kilo.
    if priced.first().is_some_and(|(_, (_, words))| *words == 0) {
        priced.retain(|(_, (_, words))| *words == 0);
    }
    priced
        .into_iter()
        .flat_map(|(passage, (prices, _))| prices.into_iter().map(|price| (price, passage.rect)))
        .collect()
}

/// As `main_prices`, for a shop that may write no currency.
pub(super) fn prices_or_numbers<'a>(
    drawing: &Drawing,
    passages: impl Iterator<Item = &'a Passage> + Clone,
) -> Vec<(Price, Rect)> {
    let standing = passages.clone().filter(|it| !drawing.parts[it.runs[0]].is(Traits::STRUCK));
    let numbers = || standing.filter_map(|it| Some((Price::bare(&it.text)?, it.rect))).take(1).collect();
    Some(main_prices(drawing, passages)).filter(|prices| !prices.is_empty()).unwrap_or_else(numbers)
}

/// The box of a picture; of one that has words in it, the largest part that has none.
pub(super) fn picture_box(drawing: &Drawing, index: usize) -> Option<Rect> {
    let part = &drawing.parts[index];
    // A field's background is its arrow or its magnifying glass.
    let has_backdrop = part.is(Traits::PATTERNED) && !part.address.is_empty() && !part.role.is_field();
    let is_picture = part.form == Form::Picture || (has_backdrop && part.kind != "body");
    let whole = drawing.drawn[index].filter(|_| is_picture)?;
    let words = drawing.passages_in(index).iter().filter(|_| part.form == Form::Picture).map(|it| it.rect);
    let words = words.reduce(|all, rect| all.union(&rect));
    // A strip that only shows a price or a title is words.
    if words.is_some_and(|words| whole.height < 2.0 * words.height && whole.height < 2.5 * SMALLEST_PICTURE) {
        return None;
    }
    let free = words.map(|words| {
        [
            Rect { height: words.y - whole.y, ..whole },
            Rect { width: words.x - whole.x, ..whole },
            Rect { y: words.bottom(), height: whole.bottom() - words.bottom(), ..whole },
            Rect { x: words.right(), width: whole.right() - words.right(), ..whole },
        ]
    });
    let rect = free.into_iter().flatten().max_by(|a, b| a.area().total_cmp(&b.area())).unwrap_or(whole);
    (rect.width.min(rect.height) >= SMALLEST_PICTURE).then_some(rect)
}

/// A picture's pixels, and the badges and words that lie over it.
pub(super) fn shown(drawing: &Drawing, index: usize, rect: Rect, photo: &Photo) -> Shown {
    let has_words = drawing.parts[index].form == Form::Picture && !drawing.passages_in(index).is_empty();
    let crop = photo.crop(rect.grown(-1.0));
    let crop = if has_words { crop.trimmed() } else { crop };
    let words = drawing.strokes.iter().filter_map(|it| Some((it.part, it.drawn.grown(4.0).intersection(&rect)?)));
    let over = drawing.surfaces.meeting(rect).chain(words).filter(|&(other, _)| drawing.is_over(other, index));
    let covers = over.filter(|(_, shared)| shared.area() < 0.5 * rect.area());
    Shown { covered: covers.map(|(_, shared)| crop.pixels_of(shared)).collect(), picture: crop.picture }
}

impl Card {
    pub fn of(view: &View) -> Card {
        let (drawing, area) = (Drawing::of(&view.layout), view.photo.rect);
        let inside = || {
            drawing
                .passages
                .iter()
                .filter(|it| area.contains(it.rect.centre()) && !drawing.is_hidden(it.runs[0], it.rect))
        };
        let titles = inside().rev().map(|passage| (passage, Price::removed_from(&passage.text)));
        let titles = titles.filter(|(_, words)| words.contains(char::is_alphabetic));
        let title = titles.max_by(|a, b| prominence(&drawing, a.0).total_cmp(&prominence(&drawing, b.0)));
        let pictures = (0..drawing.parts.len()).filter_map(|index| Some((index, picture_box(&drawing, index)?)));
        let pictures =
            pictures.filter(|(_, rect)| area.intersection(rect).is_some_and(|it| it.area() > 0.6 * rect.area()));
        let picture = pictures.max_by(|a, b| a.1.area().total_cmp(&b.1.area()));
        Card {
            picture: picture
                .map(|(index, rect)| shown(&drawing, index, rect, &view.photo))
                .filter(|it| !is_flat(&it.picture)),
            title: title.map(|(_, words)| words),
            price: prices_or_numbers(&drawing, inside()).into_iter().next().map(|(price, _)| price),
        }
    }

    /// What it has of a picture, a title and a price, in words.
    pub fn contents(&self) -> Vec<String> {
        let picture = self.picture.as_ref().map(|_| "the picture".to_owned());
        let title = self.title.as_ref().map(|title| format!("the title {}", crate::drawing::quoted(title)));
        [picture, title, self.price.as_ref().map(|price| format!("the price {}", price.written))]
            .into_iter()
            .flatten()
            .collect()
    }

    /// With what it lacks taken from a reading of its pixels.
    pub fn completed_by(self, read: Card) -> Card {
        let has_learnt =
            (self.title.is_none() && read.title.is_some()) || (self.price.is_none() && read.price.is_some());
        let picture = if has_learnt && self.title.is_none() { read.picture } else { self.picture };
        Card { picture, title: self.title.or(read.title), price: self.price.or(read.price) }
    }

    pub fn has_title_and_price(&self) -> bool {
        self.title.is_some() && self.price.is_some()
    }
}
