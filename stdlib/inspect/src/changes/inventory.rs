//! The things that a screen shows. A baseline stores them beside its picture.

use serde::{Deserialize, Serialize};
use truetap_driver::{Form, Layout, Rect, Traits};

use crate::Photo;
use crate::colour::{Rgb, hex};
use crate::drawing::{Drawing, quoted};

/// A picture is known by the colours of a grid with so many cells a side.
const SWATCH_SIDE: usize = 4;
/// A cell's colour may be off by this much in a picture that was only resized or recompressed.
const SWATCH_SLACK: u8 = 14;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Inventory(pub(super) Vec<Thing>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sort {
    Words,
    Field,
    Picture,
    Box,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Thing {
    pub sort: Sort,
    /// Its words or contents; for a picture or a box, what it is called.
    pub text: String,
    /// From the corner of the area that is compared.
    #[serde(rename = "box")]
    pub rect: Rect,
    pub style: u32,
    /// The style, as far as words tell it.
    pub look: String,
    /// It lies just outside the area, where what has only moved may be found again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outside: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub swatch: Vec<Rgb>,
}

impl Thing {
    pub fn name(&self) -> String {
        match self.sort {
            Sort::Words => quoted(&self.text),
            Sort::Field if self.text.is_empty() => "an empty field".to_owned(),
            Sort::Field => format!("a control with {}", quoted(&self.text)),
            Sort::Picture | Sort::Box => self.text.clone(),
        }
    }

    /// Pictures of different shapes are cropped differently, so their colours say nothing.
    pub fn shows_another_picture_than(&self, other: &Thing) -> bool {
        let shapes = (self.rect.width / self.rect.height) / (other.rect.width / other.rect.height);
        let cells = std::iter::zip(&self.swatch, &other.swatch);
        (0.95..1.05).contains(&shapes)
            && cells.filter(|(a, b)| truetap_vision::distance(**a, **b) > SWATCH_SLACK).count() > 1
    }
}

/// The mean colours of a picture's middle, which round corners and badges leave alone.
fn swatch_of(photo: &Photo, rect: Rect) -> Vec<Rgb> {
    let middle = rect.grown(-0.15 * rect.width.min(rect.height));
    let (width, height) = (middle.width / SWATCH_SIDE as f64, middle.height / SWATCH_SIDE as f64);
    let mean = |cell: usize| {
        let (column, row) = ((cell % SWATCH_SIDE) as f64, (cell / SWATCH_SIDE) as f64);
        let pixels = photo.colours_in(Rect { width, height, ..middle }.shifted(column * width, row * height));
        std::array::from_fn(|at| {
            (pixels.iter().map(|it| usize::from(it[at])).sum::<usize>() / pixels.len().max(1)) as u8
        })
    };
    (0..SWATCH_SIDE * SWATCH_SIDE).map(mean).collect()
}

impl Inventory {
    /// What lies in an area, but for what is masked. Only with a photo are pictures known by their pixels.
    pub fn of(layout: &Layout, area: Rect, photo: Option<&Photo>, masks: &[Rect]) -> Inventory {
        let drawing = Drawing::of(layout);
        let is_screen = area.width >= f64::from(layout.viewport.width) - 1.0
            && area.height >= f64::from(layout.viewport.height) - 1.0;
        let reach = area.grown(if is_screen { layout.viewport.height.into() } else { 0.0 });
        let thing = |index: usize| {
            let part = &layout.parts[index];
            let colour = |[red, green, blue, _]: [u8; 4]| hex([red, green, blue]);
            let (mut style, mut look, mut swatch) = (part.look.style, String::new(), Vec::new());
            let passage = drawing.passage_of(index).filter(|passage| passage.runs[0] == index);
            let (sort, text, rect) = match passage {
                Some(passage) => {
                    let mut styles: Vec<u32> = passage.runs.iter().map(|&run| layout.parts[run].look.style).collect();
                    styles.dedup();
                    style = styles.into_iter().fold(0u32, |all, style| all.rotate_left(5) ^ style);
                    look = format!("{} px in {}", part.look.font_size, colour(part.look.colour));
                    (Sort::Words, passage.text.clone(), passage.rect)
                }
                None if part.form == Form::Text => return None,
                None if part.form == Form::Picture => (Sort::Picture, drawing.name(index), drawing.drawn[index]?),
                None if part.role.is_field() || !part.text.is_empty() => {
                    (Sort::Field, part.text.clone(), drawing.drawn[index]?)
                }
                None if part.look.style != 0 => (Sort::Box, drawing.name(index), drawing.drawn[index]?),
                None => return None,
            };
            if sort != Sort::Words && part.look.background[3] > 0 {
                look = format!("filled with {}", colour(part.look.background));
            }
            let is_masked = |mask: &Rect| {
                mask.intersection(&rect).is_some_and(|it| sort == Sort::Words || it.area() > 0.9 * rect.area())
            };
            let is_around = sort == Sort::Box && !is_screen && rect.grown(-1.0).union(&area) == rect.grown(-1.0);
            if reach.grown(-1.0).intersection(&rect).is_none() || masks.iter().any(is_masked) || is_around {
                return None;
            }
            let is_bitmap = sort == Sort::Picture && part.kind != "svg";
            if let Some(photo) = photo.filter(|photo| {
                is_bitmap
                    && photo.rect.grown(1.0).union(&part.rect) == photo.rect.grown(1.0)
                    && !drawing.is_within(index, Traits::ANIMATED)
            }) {
                swatch = swatch_of(photo, rect);
            }
            // The page itself is as long as its contents, which speak for themselves.
            let rect = if matches!(part.kind.as_str(), "html" | "body") { area } else { rect };
            let is_spinning = sort != Sort::Words && drawing.is_within(index, Traits::ANIMATED);
            let outside = area.intersection(&rect).is_none();
            let rect = <[f64; 4]>::from(rect.shifted(-area.x, -area.y)).map(f64::round).into();
            (!is_spinning).then_some(Thing { sort, text, rect, style, look, outside, swatch })
        };
        Inventory((0..layout.parts.len()).filter_map(thing).collect())
    }
}
