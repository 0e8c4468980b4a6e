//! From a picture to its lines.

use std::borrow::Cow;

use imageproc::image::RgbImage;
use imageproc::image::imageops::{FilterType, resize, rotate90, rotate270};
use parking_lot::Mutex;
use tokio::sync::OnceCell;
use truetap_vision::{Picture, PixelRect};

use crate::bands::{Band, bands_of};
use crate::detect::{Detector, line_box};
use crate::gaps::gaps_in;
use crate::line::{Course, sort_for_reading};
use crate::memo::Memo;
use crate::recognise::{Glyph, Recogniser};
use crate::weights::{DETECTOR, RECOGNISER};
use crate::{Line, OcrError, Weights};

/// In points: the widest viewport.
const WIDEST: f64 = 8192.0;
const MOST_LINES: usize = 5000;
/// What is read with less confidence is a drawing taken for words.
const LEAST_CONFIDENCE: f32 = 0.5;
/// A gap of this many heights ends a line.
const LINE_GAP: u32 = 2;
/// A box that is this many times as tall as it is wide may hold a line that runs down or up.
const UPRIGHT: f64 = 1.5;

pub struct Reader {
    detector: Detector,
    recogniser: Recogniser,
    /// One reading has every core anyway, and cases that meet the same screen at once then read it once.
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    cores: Memo<Vec<PixelRect>>,
    glyphs: Memo<Vec<Glyph>>,
}

impl Reader {
    /// The process's one reader, with the weights that the environment names. They are fetched if they are missing.
    pub async fn shared() -> Result<&'static Reader, OcrError> {
        static READER: OnceCell<Reader> = OnceCell::const_new();
        // A hub that is out of reach is waited for once, not by every step.
        static FETCHED: OnceCell<Result<(), OcrError>> = OnceCell::const_new();
        let load = async || {
            let weights = Weights::from_environment()?;
            if weights.are_absent() {
                FETCHED.get_or_init(|| weights.fetch_absent()).await.clone()?;
            }
            tokio::task::spawn_blocking(move || Reader::load(&weights)).await.map_err(OcrError::model)?
        };
        READER.get_or_try_init(load).await
    }

    /// It fetches nothing.
    pub fn load(weights: &Weights) -> Result<Reader, OcrError> {
        let (detector, recogniser) = rten::thread_pool().run(|| {
            rayon::join(
                || Detector::load(weights.content_of(&DETECTOR)?),
                || Recogniser::load(weights.content_of(&RECOGNISER)?),
            )
        });
        Ok(Reader { detector: detector?, recogniser: recogniser?, memory: Mutex::default() })
    }

    /// The lines of a picture that has `scale` pixels to a point, in reading order. It blocks while it computes.
    pub fn read(&self, picture: &Picture, scale: f64) -> Result<Vec<Line>, OcrError> {
        if picture.is_empty() {
            return Ok(Vec::new());
        }
        let memory = &mut *self.memory.lock();
        let boxes = self.boxes_in(picture, scale.max(1.0), memory)?;
        if boxes.len() > MOST_LINES {
            let count = boxes.len();
            return Err(OcrError::TooLarge(format!("the picture has {count} lines; OCR's limit is {MOST_LINES}")));
        }
        let mut lines = self.lines_at(picture, &boxes, memory)?;
        sort_for_reading(&mut lines);
        Ok(lines)
    }

    /// How many bands and lines have been put through the models so far. Pixels that were read before add nothing.
    pub fn model_runs(&self) -> u64 {
        let memory = self.memory.lock();
        memory.cores.computed + memory.glyphs.computed
    }

    /// Lines are found at one pixel to a point, which is enough, and then read from all of the picture's pixels.
    fn boxes_in(&self, picture: &Picture, scale: f64, memory: &mut Memory) -> Result<Vec<PixelRect>, OcrError> {
        let [width, height] =
            [picture.width(), picture.height()].map(|side| (f64::from(side) / scale).round().max(1.0));
        if width > WIDEST {
            return Err(OcrError::TooLarge(format!("the picture is {width} points wide; OCR's limit is {WIDEST}")));
        }
        let reduced = match scale > 1.0 {
            true => Cow::Owned(resize(picture.as_rgb(), width as u32, height as u32, FilterType::Triangle)),
            false => Cow::Borrowed(picture.as_rgb()),
        };
        let bands: Vec<Band> = bands_of(&reduced).collect();
        let images: Vec<&RgbImage> = bands.iter().map(|band| &band.image).collect();
        let cores = memory.cores.answers(&images, |image| self.detector.cores_in(image))?;
        let boxes = bands
            .iter()
            .zip(cores)
            .flat_map(|(band, cores)| cores.into_iter().filter_map(move |core| line_box(band, core, scale)));
        let boxes = boxes.map(|rect| rect.clipped(picture.width(), picture.height())).filter(|rect| rect.area() > 0);
        Ok(boxes.flat_map(|rect| parted_at_gaps(picture, rect)).collect())
    }

    fn lines_at(&self, picture: &Picture, boxes: &[PixelRect], memory: &mut Memory) -> Result<Vec<Line>, OcrError> {
        let tries: Vec<(PixelRect, Course, RgbImage)> =
            boxes.iter().flat_map(|&rect| courses_of(rect).map(move |it| (rect, it, cut(picture, rect, it)))).collect();
        let images: Vec<&RgbImage> = tries.iter().map(|(.., image)| image).collect();
        let glyphs = memory.glyphs.answers(&images, |image| self.recogniser.glyphs_in(image))?;
        let read: Vec<(PixelRect, Option<Line>)> = std::iter::zip(&tries, glyphs)
            .map(|((rect, course, image), glyphs)| (*rect, Line::of_glyphs(&glyphs, &gaps_in(image), *rect, *course)))
            .collect();
        // Of the ways to read a box, the one with more sure characters; of equals, the first.
        let merit = |line: &&Line| line.characters.iter().filter(|it| it.confidence > 0.9).count();
        let best = read
            .chunk_by(|one, other| one.0 == other.0)
            .filter_map(|ways| ways.iter().rev().filter_map(|(_, line)| line.as_ref()).max_by_key(merit).cloned());
        Ok(best.filter(|line| line.confidence >= LEAST_CONFIDENCE).collect())
    }
}

fn courses_of(rect: PixelRect) -> impl Iterator<Item = Course> {
    let is_upright = f64::from(rect.height) >= UPRIGHT * f64::from(rect.width);
    [Course::Across, Course::Down, Course::Up].into_iter().take(if is_upright { 3 } else { 1 })
}

/// A box's pixels, turned so that they are read from left to right.
fn cut(picture: &Picture, rect: PixelRect, course: Course) -> RgbImage {
    let line = picture.crop(rect);
    match course {
        Course::Across => line.as_rgb().clone(),
        Course::Down => rotate270(line.as_rgb()),
        Course::Up => rotate90(line.as_rgb()),
    }
}

/// Closing up a band may have joined things that lie far apart.
fn parted_at_gaps(picture: &Picture, rect: PixelRect) -> Vec<PixelRect> {
    let (margin, mut start, mut parts) = (rect.height / 4, 0, Vec::new());
    for gap in gaps_in(picture.crop(rect).as_rgb()).into_iter().filter(|gap| gap.len() as u32 > LINE_GAP * rect.height)
    {
        parts.push(Course::Across.part_of(rect, start..gap.start + margin));
        start = gap.end - margin;
    }
    parts.push(Course::Across.part_of(rect, start..rect.width));
    parts
}
