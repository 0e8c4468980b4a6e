//! Where a page shows a card's product, and whether it agrees with the card.

use truetap_driver::{Layout, Passage, Rect, Role};
use truetap_locate::fold;
use truetap_vision::matching::{Likeness, find, likeness};

use super::Card;
use super::card::{font_size, has_price, main_prices, picture_box, prices_or_numbers, prominence, shown};
use super::price::Price;
use crate::Photo;
use crate::drawing::{Drawing, quoted};

/// A picture with less of the main one's area is a thumbnail.
const MAIN_SHARE: f64 = 0.5;
/// A product's picture is looked for among smaller ones only if none is this large.
const LARGE_PICTURE: f64 = 96.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Disagreement {
    pub message: String,
    pub rect: Option<Rect>,
    /// The tree lacks the words, so a picture may have them.
    pub may_be_painted: bool,
}

/// A screen, and what on it belongs to a card's title.
pub struct Showing<'a> {
    drawing: Drawing<'a>,
    card: &'a Card,
    /// The title, or what stands in its place.
    anchor: Option<usize>,
    title_flaw: Option<Disagreement>,
    /// For each part, whether it is in another product's card.
    is_foreign: Vec<bool>,
}

fn is_same_title(title: &str, passage: &Passage) -> bool {
    let (title, words) = (fold(title), fold(&Price::removed_from(&passage.text)));
    let start = title.strip_suffix("...").or(title.strip_suffix('…')).map(str::trim_end);
    words == title || start.is_some_and(|start| !start.is_empty() && words.starts_with(start))
}

fn introduces_suggestions(caption: &str) -> bool {
    let signs = "recently viewed|related|also like|also bought|similar|recommend|おすすめ|関連|最近|推荐|猜你|相关";
    signs.split('|').any(|sign| caption.to_lowercase().contains(sign))
}

impl<'a> Showing<'a> {
    pub fn of(card: &'a Card, layout: &'a Layout) -> Showing<'a> {
        let drawing = Drawing::of(layout);
        let mut showing = Showing { is_foreign: Vec::new(), drawing, card, anchor: None, title_flaw: None };
        let items = showing.items();
        (showing.anchor, showing.title_flaw) = showing.find_title(&items);
        showing.is_foreign = vec![false; layout.parts.len()];
        let own =
            showing.anchor.and_then(|anchor| items.iter().copied().find(|&item| showing.drawing.holds(item, anchor)));
        for &item in items.iter().filter(|&&item| Some(item) != own) {
            showing.is_foreign[showing.drawing.subtree(item)].fill(true);
        }
        // One of several like cards has all that is its own. A column with a logo in it may stand beside its picture.
        let make = |at: usize| (&layout.parts[at].kind, &layout.parts[at].classes, layout.lineage(at).count());
        if let Some(own) = own.filter(|&own| items.iter().any(|&other| other != own && make(other) == make(own))) {
            showing.is_foreign.fill(true);
            showing.is_foreign[showing.drawing.subtree(own)].fill(false);
        }
        showing
    }

    /// The smallest parts that hold a price together with a picture or a heading of their own: cards and rows.
    fn items(&self) -> Vec<usize> {
        let drawing = &self.drawing;
        let has_words = |at: usize| {
            drawing.passages_in(at).iter().any(|it| Price::removed_from(&it.text).contains(char::is_alphabetic))
        };
        let has_picture = |at: usize| drawing.subtree(at).any(|inner| picture_box(drawing, inner).is_some());
        let is_entry = |at: usize| {
            let part = &drawing.parts[at];
            let leads_on = drawing.subtree(at).any(|inner| drawing.parts[inner].role == Role::Link);
            let is_twin = |other: usize| {
                other != at
                    && (&drawing.parts[other].kind, &drawing.parts[other].classes) == (&part.kind, &part.classes)
                    && drawing.passages_in(other).iter().any(|it| has_price(drawing, it))
            };
            leads_on && part.parent.is_some_and(|parent| drawing.children(parent).any(is_twin))
        };
        let priced = drawing.passages.iter().filter(|passage| has_price(drawing, passage));
        let item_of = |passage: &Passage| {
            drawing.layout.lineage(passage.block).find(|&at| (has_picture(at) || is_entry(at)) && has_words(at))
        };
        let mut items: Vec<usize> = priced.filter_map(item_of).collect();
        items.sort_unstable();
        items.dedup();
        // What holds other cards is the page itself.
        items
            .iter()
            .copied()
            .filter(|&item| !items.iter().any(|&other| other != item && drawing.holds(item, other)))
            .collect()
    }

    fn find_title(&self, items: &[usize]) -> (Option<usize>, Option<Disagreement>) {
        let drawing = &self.drawing;
        let is_frame = |at: usize| matches!(drawing.parts[at].role, Role::Navigation | Role::Footer);
        let passages =
            || {
                drawing.passages.iter().rev().filter(|it| {
                    !drawing.layout.lineage(it.block).any(is_frame) && !drawing.is_hidden(it.runs[0], it.rect)
                })
            };
        let by_prominence = |a: &&Passage, b: &&Passage| prominence(drawing, a).total_cmp(&prominence(drawing, b));
        // The product that the page is about has the price that stands out, and its title comes before that.
        let price = passages()
            .filter(|it| has_price(drawing, it))
            .max_by(|a, b| font_size(drawing, a).total_cmp(&font_size(drawing, b)));
        let is_titled = |it: &&Passage| Price::removed_from(&it.text).contains(char::is_alphabetic);
        let item_of = |passage: &Passage| items.iter().copied().find(|&item| drawing.holds(item, passage.block));
        let is_by_price =
            |it: &&Passage| price.is_none_or(|price| item_of(it).is_none_or(|item| Some(item) == item_of(price)));
        let main = passages().filter(is_titled).filter(is_by_price).max_by(by_prominence);
        let Some(title) = &self.card.title else { return (main.or(price).map(|it| it.runs[0]), None) };

        let is_suggested = |passage: &Passage| {
            let mut before = passages().filter(|it| it.runs[0] < passage.runs[0] && item_of(it).is_none());
            item_of(passage).is_some() && before.next().is_some_and(|caption| introduces_suggestions(&caption.text))
        };
        let found = passages().filter(|passage| is_same_title(title, passage));
        let found = found.max_by(|a, b| is_suggested(b).cmp(&is_suggested(a)).then(by_prominence(a, b)));
        let picture_area = |item: usize| {
            drawing.subtree(item).filter_map(|at| picture_box(drawing, at)).map(|it| it.area()).fold(0.0, f64::max)
        };
        let is_heading =
            |it: &Passage| drawing.layout.lineage(it.block).any(|at| drawing.parts[at].role == Role::Heading);
        let is_aside = |found: &Passage| {
            let is_lesser = main.is_some_and(|main| prominence(drawing, main) > 1.15 * prominence(drawing, found));
            let around_price =
                price.and_then(|price| drawing.layout.lineage(price.block).find(|&at| picture_area(at) > 0.0));
            match (item_of(found), around_price) {
                _ if is_lesser && is_suggested(found) => true,
                (Some(own), Some(other)) if own != other => is_lesser && picture_area(other) > 1.5 * picture_area(own),
                // A breadcrumb or a tab may have the right words over the wrong heading.
                (None, _) => is_lesser && !is_heading(found) && main.is_some_and(|main| item_of(main).is_some()),
                _ => false,
            }
        };
        if let Some(found) = found.filter(|found| !is_aside(found)) {
            return (Some(found.runs[0]), None);
        }
        let message = match main {
            Some(main) if found.is_some() => {
                format!("the title here is {}, and {} is only beside it", quoted(&main.text), quoted(title))
            }
            Some(main) => format!("the title here is {}, not {}", quoted(&main.text), quoted(title)),
            None => format!("the title {} is not on the screen", quoted(title)),
        };
        (
            main.map(|it| it.runs[0]),
            Some(Disagreement {
                message,
                rect: main.map(|it| it.rect),
                may_be_painted: main.is_none_or(|it| !is_heading(it) || item_of(it).is_none()),
            }),
        )
    }

    /// What the nearest part around the title has of something.
    fn nearest<T>(&self, gather: impl Fn(usize) -> Vec<T>) -> Vec<T> {
        let start = self.anchor.or((!self.drawing.parts.is_empty()).then_some(0));
        start
            .into_iter()
            .flat_map(|start| self.drawing.layout.lineage(start))
            .map(gather)
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    fn pictures_in(&self, holder: usize, least_side: f64) -> Vec<(usize, Rect)> {
        let drawing = &self.drawing;
        let own = drawing.subtree(holder).filter(|&index| !self.is_foreign[index]);
        let is_shown = |&(index, rect): &(usize, Rect)| {
            rect.width.min(rect.height) >= least_side
                && !drawing.covers(index, rect).any(|cover| picture_box(drawing, cover).is_some())
        };
        own.filter_map(|index| Some((index, picture_box(drawing, index)?))).filter(is_shown).collect()
    }

    fn main_pictures(&self) -> Vec<(usize, Rect)> {
        let at_least = |side: f64| self.nearest(|at| self.pictures_in(at, side));
        let mut pictures = Some(at_least(LARGE_PICTURE)).filter(|it| !it.is_empty()).unwrap_or_else(|| at_least(0.0));
        // A banner or a size chart may be nearer in the tree than the gallery that stands level with the title.
        if let Some(title) = self.anchor.map(|anchor| self.drawing.parts[anchor].rect) {
            let is_level = |(_, rect): &(usize, Rect)| rect.gap_y(&title) < 0.0 && rect.gap_x(&title) >= 0.0;
            pictures
                .extend(self.nearest(|at| self.pictures_in(at, LARGE_PICTURE).into_iter().filter(is_level).collect()));
        }
        pictures.sort_by(|a, b| b.1.area().total_cmp(&a.1.area()));
        pictures.dedup();
        let largest = pictures.first().map_or(0.0, |(_, rect)| rect.area());
        pictures.into_iter().filter(|(_, rect)| rect.area() >= MAIN_SHARE * largest).take(6).collect()
    }

    /// What a photo must show for `disagreements`.
    pub fn place(&self) -> Option<Rect> {
        self.card.picture.as_ref()?;
        self.main_pictures().into_iter().map(|(_, rect)| rect).reduce(|all, rect| all.union(&rect))
    }

    pub fn disagreements(&self, photo: Option<&Photo>) -> Vec<Disagreement> {
        [self.title_flaw.clone(), self.picture_flaw(photo), self.price_flaw()].into_iter().flatten().collect()
    }

    fn picture_flaw(&self, photo: Option<&Photo>) -> Option<Disagreement> {
        let (wanted, pictures) = (self.card.picture.as_ref()?, self.main_pictures());
        let compare = |&(index, rect): &(usize, Rect)| {
            let here = shown(&self.drawing, index, rect, photo?);
            // A canvas may show much else around the picture.
            let is_within = || {
                self.drawing.parts[index].role == Role::Canvas
                    && !find(&wanted.picture, &here.picture, 0.3..=4.0).is_empty()
            };
            Some(likeness(wanted, &here))
                .map(|likeness| if likeness != Likeness::Same && is_within() { Likeness::Same } else { likeness })
        };
        let message = match pictures.iter().filter_map(compare).max() {
            Some(Likeness::Same) => return None,
            Some(Likeness::Recoloured) => "the picture here has other colours than the card's",
            Some(Likeness::Different) => "the picture here is not the card's",
            None => "there is no picture with the title here",
        };
        Some(Disagreement {
            message: message.to_owned(),
            rect: pictures.first().map(|(_, rect)| *rect),
            may_be_painted: false,
        })
    }

    fn price_flaw(&self) -> Option<Disagreement> {
        let (wanted, drawing) = (self.card.price.as_ref()?, &self.drawing);
        let own = |at: usize| drawing.passages_in(at).iter().filter(|passage| !self.is_foreign[passage.runs[0]]);
        // A price that is only mentioned by the title doesn't hide the one that stands further off.
        let is_tag = |it: &&Passage| Price::removed_from(&it.text).split_whitespace().count() <= 3;
        let tags_in = |at: usize| match wanted.is_bare() {
            true => prices_or_numbers(drawing, own(at).filter(is_tag)),
            false => main_prices(drawing, own(at).filter(is_tag)),
        };
        let prices = Some(self.nearest(tags_in)).filter(|it| !it.is_empty());
        let prices = prices.unwrap_or_else(|| self.nearest(|at| main_prices(drawing, own(at))));
        if prices.iter().any(|(price, _)| price == wanted) {
            return None;
        }
        let is_elsewhere = drawing.passages.iter().any(|passage| Price::all_in(&passage.text).contains(wanted));
        let elsewhere = if is_elsewhere { ", which is elsewhere on the screen" } else { "" };
        let message = match prices.first() {
            Some((price, _)) => format!("the price here is {}, not {}{elsewhere}", price.written, wanted.written),
            None => format!("the title here lacks the price {}{elsewhere}", wanted.written),
        };
        Some(Disagreement { message, rect: prices.first().map(|(_, rect)| *rect), may_be_painted: prices.is_empty() })
    }
}
