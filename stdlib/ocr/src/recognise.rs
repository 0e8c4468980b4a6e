//! Reading the characters in the box of one line.

use imageproc::image::RgbImage;
use imageproc::image::imageops::{FilterType, resize};

use crate::OcrError;
use crate::network::Network;

const HEIGHT: u32 = 48;
/// The model gives one step for this many columns.
const STEP: usize = 8;
const NARROWEST: usize = 32;
const WIDEST: f64 = 16_384.0;
const LANES: usize = 16;

pub(crate) struct Recogniser {
    network: Network,
    /// By class, after the first, which is the blank.
    alphabet: Vec<char>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Glyph {
    pub character: char,
    /// Where along the line it is, from 0 to 1.
    pub place: f64,
    pub confidence: f32,
}

/// In lanes, so that it compiles to vector instructions.
fn highest(scores: &[f32]) -> f32 {
    let higher = |one: f32, other: f32| if other > one { other } else { one };
    let (chunks, rest) = scores.as_chunks::<LANES>();
    let lanes =
        chunks.iter().fold([f32::MIN; LANES], |lanes, chunk| std::array::from_fn(|at| higher(lanes[at], chunk[at])));
    lanes.iter().chain(rest).copied().fold(f32::MIN, higher)
}

impl Recogniser {
    pub fn load(content: Vec<u8>) -> Result<Recogniser, OcrError> {
        let network = Network::load(content)?;
        let listed = network.model.metadata().get("character").ok_or_else(|| OcrError::model("it has no alphabet"))?;
        let alphabet = listed.lines().map(|entry| entry.chars().next().unwrap_or(' ')).chain([' ']).collect();
        Ok(Recogniser { network, alphabet })
    }

    pub fn glyphs_in(&self, line: &RgbImage) -> Result<Vec<Glyph>, OcrError> {
        let width = (f64::from(line.width() * HEIGHT) / f64::from(line.height())).round().clamp(1.0, WIDEST);
        let resized = resize(line, width as u32, HEIGHT, FilterType::Triangle);
        let padded = (width as usize).next_multiple_of(STEP).max(NARROWEST);
        let scores = self.network.run(&resized, padded, HEIGHT as usize)?.into_data();
        let (mut glyphs, mut last_class) = (Vec::<Glyph>::new(), 0);
        for (step, scores) in scores.chunks_exact(self.alphabet.len() + 1).enumerate() {
            let confidence = highest(scores);
            let class = scores.iter().position(|score| *score == confidence).unwrap_or(0);
            let is_repeat = std::mem::replace(&mut last_class, class) == class;
            if class == 0 {
                continue;
            }
            let place = ((step as f64 + 0.5) * STEP as f64 / width).min(1.0);
            match glyphs.last_mut().filter(|_| is_repeat) {
                Some(last) => {
                    (last.place, last.confidence) = (last.place.midpoint(place), last.confidence.max(confidence))
                }
                None => glyphs.push(Glyph { character: self.alphabet[class - 1], place, confidence }),
            }
        }
        Ok(glyphs)
    }
}
