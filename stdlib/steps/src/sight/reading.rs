//! OCR of the parts of a screen that the tree can't explain.

use std::time::Instant;

use serde_json::Value;
use truetap_driver::{Area, Child, Element, Form, Layout, Rect, Role, State, Traits};
use truetap_evidence::{Failure, Reason};
use truetap_inspect::Photo;
use truetap_ocr::{OcrError, Reader};
use truetap_types::{Target, shortened};

use super::Extent;
use super::marks::Mark;
use crate::Tester;
use crate::album::Album;
use crate::failures::{Outcome, Stop};

/// A smaller picture, in points, has no room for a word.
const SMALLEST: [f64; 2] = [32.0, 10.0];
/// Square points: what a wait reads of the page beyond the viewport, and the most that any step reads.
const WORTH_A_WAIT: f64 = 3e6;
const MOST_READ: f64 = 40e6;
/// So many readings don't count against a step's wait, which is for the page.
const FREE_READINGS: u32 = 2;

impl From<OcrError> for Stop {
    fn from(error: OcrError) -> Stop {
        Failure { help: error.remedy(), ..Failure::new(Reason::Precondition, error.to_string()) }.into()
    }
}

/// A line of words in a photo, with boxes in points.
pub(crate) struct PaintedLine {
    rect: Rect,
    /// Its parts that stand apart.
    pub items: Vec<(String, Rect)>,
}

impl PaintedLine {
    /// Whether it is text or a field that lies over the picture, and has the tree's rules.
    pub fn is_in_tree(&self, layout: &Layout) -> bool {
        let fields = layout.parts.iter().filter(|part| part.role.is_field()).map(|part| &part.rect);
        let mut boxes = layout.parts.iter().flat_map(|part| &part.lines).chain(fields);
        boxes.any(|rect| rect.intersection(&self.rect).is_some_and(|shared| shared.area() > 0.4 * self.rect.area()))
    }
}

/// The pictures, canvases and backgrounds that could have words in them, with what is drawn of each.
pub(crate) fn opaque_parts(layout: &Layout) -> impl Iterator<Item = (usize, Rect)> {
    layout.parts.iter().enumerate().filter_map(|(index, part)| {
        let is_background = part.is(Traits::PATTERNED) && !part.address.is_empty();
        let is_picture =
            part.form == Form::Picture && !part.is(Traits::BROKEN) && (part.kind != "svg" || part.text.is_empty());
        let rect = (is_picture || is_background).then(|| layout.drawn(index, part.rect))??;
        (rect.width >= SMALLEST[0] && rect.height >= SMALLEST[1]).then_some((index, rect))
    })
}

impl Tester {
    pub(crate) async fn read_photo(&mut self, photo: &Photo) -> Outcome<Vec<PaintedLine>> {
        let (reader, copy) = (Reader::shared().await?, photo.clone());
        let reading = tokio::task::spawn_blocking(move || reader.read(&copy.picture, copy.scale()));
        let lines = reading.await.map_err(|error| OcrError::Model(error.to_string()))??;
        let item = |item: truetap_ocr::Line| (self.setup.secrets.mask(&item.text), photo.points_of(item.rect));
        let painted = |line: &truetap_ocr::Line| PaintedLine {
            rect: photo.points_of(line.rect),
            items: line.items().into_iter().map(item).collect(),
        };
        Ok(lines.iter().map(painted).collect())
    }

    /// The words that can be seen on the screen or in a target, a line of them in each line.
    pub(crate) async fn ocr(&mut self, target: Option<&Target>) -> Outcome<Value> {
        self.await_looks().await?;
        let area = match target {
            Some(target) => self.area_of(target).await?,
            None => Area::Viewport,
        };
        let photo = self.picture(area, true).await?;
        let words_of = |line: PaintedLine| line.items.into_iter().map(|(words, _)| words).collect::<Vec<_>>().join(" ");
        let text = self.read_photo(&photo).await?.into_iter().map(words_of).collect::<Vec<_>>().join("\n");
        (self.step().message, self.step().resolved_by) = (Some(shortened(&text, 300)), Some("ocr".to_owned()));
        Ok(text.into())
    }

    /// Marks the words in the screen's pictures, and says whether there are any. Only for `Everything` is it an
    /// error that they can't be read.
    pub(crate) async fn read_pictures(&mut self, extent: Extent) -> Outcome<bool> {
        if self.sight.refusal.is_none() && (self.sight.is_stale || self.sight.read < Some(extent)) {
            let began = Instant::now();
            match self.mark_words(extent).await {
                Err(Stop(refusal)) if refusal.reason == Reason::Precondition && extent != Extent::Everything => {
                    self.sight.refusal = Some(*refusal)
                }
                // A screen that can't be photographed just now is the tree's to explain.
                Err(_) if extent != Extent::Everything => {}
                marked => marked?,
            }
            self.sight.looks += 1;
            if self.sight.looks <= FREE_READINGS && began < self.current.deadline {
                self.current.deadline += began.elapsed();
            }
        }
        Ok(self.sight.screen.is_some())
    }

    async fn mark_words(&mut self, extent: Extent) -> Outcome<()> {
        self.sight.forget_marks();
        let is_complete = !self.traffic.is_fetching_looks();
        let layout = self.survey().await?;
        let viewport = layout.viewport.rect();
        let (mut regions, beyond): (Vec<_>, Vec<_>) =
            opaque_parts(&layout).partition(|(_, it)| it.intersection(&viewport).is_some());
        let mut area = 0.0;
        for (index, rect) in beyond.into_iter().filter(|_| extent != Extent::Viewport) {
            area += rect.area();
            match extent {
                Extent::Everything if area > MOST_READ => {
                    let limit = format!(
                        "the page's pictures are past OCR's limit of {} million square points",
                        MOST_READ / 1e6
                    );
                    return Err(Failure::script(limit).into());
                }
                Extent::Page if area > WORTH_A_WAIT => break,
                _ => regions.push((index, rect)),
            }
        }
        let (mut album, mut read) = (Album::of(layout.page), Vec::<Rect>::new());
        // From the last, so that a picture comes before the background that it lies on.
        for &(index, rect) in regions.iter().rev() {
            let rect = if extent == Extent::Viewport { rect.intersection(&viewport).unwrap_or(rect) } else { rect };
            let photo = album.photo_with(rect, self).await?.crop(rect);
            for line in self.read_photo(&photo).await? {
                if !line.is_in_tree(&layout) && !read.iter().any(|known| known.contains(line.rect.centre())) {
                    read.push(line.rect);
                    self.mark_line(&layout, index, line);
                }
            }
        }
        // A canvas changes with no sign in the outline.
        let is_lasting = is_complete && regions.iter().all(|(index, _)| layout.parts[*index].role != Role::Canvas);
        self.sight.read = is_lasting.then_some(extent);
        Ok(())
    }

    fn mark_line(&mut self, layout: &Layout, part: usize, line: PaintedLine) {
        let Some(mark) = Mark::in_part(layout, part, &self.screen, line.rect, "ocr") else { return };
        let block = self.sight.add(&self.screen, mark, None, Element { state: State::BLOCK, ..Element::default() });
        for (words, rect) in line.items {
            // Anything that is painted may be a button.
            let item =
                Element { role: Role::Button, children: vec![Child::Text(format!(" {words} "))], ..Element::default() };
            let mut mark = mark;
            mark.rect = rect;
            self.sight.add(&self.screen, mark, Some(block), item);
        }
    }
}
