//! A line that has been read, and the place of each character in it.

use std::ops::Range;

use truetap_vision::PixelRect;

use crate::recognise::Glyph;

/// A gap parts two items if it is wider than both of these: a share of the line's height, and a number of Latin
/// letters. A space in a typewriter's font is wide, but no wider than a letter and its sides.
const APART_HEIGHTS: f64 = 0.5;
const APART_LETTERS: f64 = 1.6;
/// These fill little of their square, so they leave a gap.
const AIRY: &str = "、。，．：；！？（）「」『』【】・";

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub text: String,
    /// In the picture's pixels, with a little room around the letters.
    pub rect: PixelRect,
    /// The mean of its characters', from 0 to 1.
    pub confidence: f32,
    /// One for each `char` of the text.
    pub characters: Vec<Character>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Character {
    pub value: char,
    pub rect: PixelRect,
    pub confidence: f32,
    /// More than a space lies before it.
    stands_apart: bool,
}

/// The way in which a line is read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Course {
    Across,
    Down,
    Up,
}

impl Course {
    /// A line's length and thickness.
    pub fn extent_of(self, rect: PixelRect) -> (u32, u32) {
        if self == Course::Across { (rect.width, rect.height) } else { (rect.height, rect.width) }
    }

    pub fn part_of(self, rect: PixelRect, along: Range<u32>) -> PixelRect {
        let length = along.end.saturating_sub(along.start).max(1);
        match self {
            Course::Across => PixelRect { x: rect.x + along.start, width: length, ..rect },
            Course::Down => PixelRect { y: rect.y + along.start, height: length, ..rect },
            Course::Up => PixelRect { y: rect.bottom().saturating_sub(along.end), height: length, ..rect },
        }
    }
}

fn is_square(character: char) -> bool {
    character >= '\u{2e80}'
}

/// The usual distance from one Latin letter or digit to the next.
fn letter_pitch(glyphs: &[Glyph]) -> f64 {
    let pairs = glyphs.windows(2).filter(|pair| pair.iter().all(|it| it.character.is_ascii_alphanumeric()));
    let pitches: Vec<f64> = pairs.map(|pair| pair[1].place - pair[0].place).collect();
    pitches.iter().sum::<f64>() / pitches.len().max(1) as f64
}

impl Line {
    pub(crate) fn of_glyphs(glyphs: &[Glyph], gaps: &[Range<u32>], rect: PixelRect, course: Course) -> Option<Line> {
        let (length, thickness) = course.extent_of(rect);
        let pitch = letter_pitch(glyphs) * f64::from(length);
        let marks: Vec<usize> = (0..glyphs.len()).filter(|at| !glyphs[*at].character.is_whitespace()).collect();
        let middle = |at: usize| (glyphs[at].place * f64::from(length)) as u32;
        let (mut characters, mut start, mut stands_apart) = (Vec::new(), 0, false);
        for (index, &at) in marks.iter().enumerate() {
            let Glyph { character: value, confidence, .. } = glyphs[at];
            let Some(&next) = marks.get(index + 1) else {
                characters.push(Character {
                    value,
                    rect: course.part_of(rect, start..length),
                    confidence,
                    stands_apart,
                });
                break;
            };
            let between = gaps.iter().filter(|gap| (middle(at)..=middle(next)).contains(&gap.start.midpoint(gap.end)));
            let halfway = middle(at).midpoint(middle(next));
            let gap = between.max_by_key(|gap| gap.len()).cloned().unwrap_or(halfway..halfway);
            characters.push(Character {
                value,
                rect: course.part_of(rect, start..gap.start),
                confidence,
                stands_apart,
            });

            let pair = [value, glyphs[next].character];
            let letters = if pair.into_iter().all(is_square) { 0.0 } else { APART_LETTERS * pitch };
            let heights = APART_HEIGHTS * if pair.iter().any(|it| AIRY.contains(*it)) { 2.0 } else { 1.0 };
            (start, stands_apart) = (gap.end, gap.len() as f64 > letters.max(heights * f64::from(thickness)));
            if stands_apart || next > at + 1 {
                let confidence = if next > at + 1 { glyphs[at + 1].confidence } else { 1.0 };
                characters.push(Character {
                    value: ' ',
                    rect: course.part_of(rect, gap),
                    confidence,
                    stands_apart: false,
                });
            }
        }
        Line::of_characters(&characters)
    }

    /// A line of just these characters; none if they are all spaces.
    pub fn of_characters(characters: &[Character]) -> Option<Line> {
        let is_mark = |character: &Character| character.value != ' ';
        let characters = &characters[characters.iter().position(is_mark)?..=characters.iter().rposition(is_mark)?];
        Some(Line {
            text: characters.iter().map(|it| it.value).collect(),
            rect: characters.iter().map(|it| it.rect).reduce(PixelRect::union)?,
            confidence: characters.iter().map(|it| it.confidence).sum::<f32>() / characters.len() as f32,
            characters: characters.to_vec(),
        })
    }

    /// The parts that stand apart from each other, as the items of a menu do. Most lines have one.
    pub fn items(&self) -> Vec<Line> {
        self.characters.chunk_by(|_, next| !next.stands_apart).filter_map(Line::of_characters).collect()
    }
}

/// Sorts row by row from the top, and along each row.
pub(crate) fn sort_for_reading(lines: &mut [Line]) {
    let middle = |line: &Line| line.rect.y + line.rect.height / 2;
    lines.sort_by_key(middle);
    let mut rest = lines;
    while let Some(first) = rest.first() {
        let shares_row = |line: &&Line| middle(line) - middle(first) <= line.rect.height.min(first.rect.height) / 2;
        let length = rest.iter().take_while(shares_row).count();
        let (row, after) = rest.split_at_mut(length);
        row.sort_by_key(|line| line.rect.x);
        rest = after;
    }
}
