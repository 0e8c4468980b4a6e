//! Pictures and their comparison, through the public names.

mod comparing;
mod histograms;
mod likeness;
mod matching;
mod pictures;
mod renders;
mod tiles;

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, imageops};
use truetap_vision::{Diff, DiffOptions, Picture, PixelRect, compare};

const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

fn rect(x: u32, y: u32, width: u32, height: u32) -> PixelRect {
    PixelRect { x, y, width, height }
}

fn blank(width: u32, height: u32) -> Picture {
    Picture::from_fn(width, height, |_, _| WHITE)
}

fn painted(picture: &Picture, area: PixelRect, colour: [u8; 3]) -> Picture {
    let mut picture = picture.clone();
    picture.fill(area, colour);
    picture
}

fn diff(expected: &Picture, actual: &Picture) -> Diff {
    compare(expected, actual, &DiffOptions::default())
}

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn resized(picture: &Picture, width: u32, height: u32) -> Picture {
    imageops::resize(picture.as_rgb(), width, height, imageops::FilterType::CatmullRom).into()
}

fn pasted(picture: &Picture, part: &Picture, x: u32, y: u32) -> Picture {
    let mut image = picture.as_rgb().clone();
    imageops::replace(&mut image, part.as_rgb(), x.into(), y.into());
    image.into()
}
