//! Finding the boxes of lines of text.

use imageproc::image::{GrayImage, Luma, RgbImage};
use imageproc::region_labelling::{Connectivity, connected_components};
use rten_tensor::AsView;
use truetap_vision::PixelRect;

use crate::OcrError;
use crate::bands::{Band, SIDE_STEP};
use crate::network::Network;

/// The model's published settings: a pixel's and a box's least probability, and how far a box is grown.
const TEXT_PIXEL: f32 = 0.3;
const TEXT_BOX: f32 = 0.5;
const GROWTH: f64 = 1.6;
const THINNEST: u32 = 3;

pub(crate) struct Detector(Network);

#[derive(Clone, Copy)]
struct Blob {
    rect: PixelRect,
    pixels: u32,
    probability: f32,
}

impl Detector {
    pub fn load(content: Vec<u8>) -> Result<Detector, OcrError> {
        Network::load(content).map(Detector)
    }

    /// The model marks the core of each line, which is smaller than the line.
    pub fn cores_in(&self, image: &RgbImage) -> Result<Vec<PixelRect>, OcrError> {
        let [width, height] = [image.width(), image.height()].map(|side| (side as usize).next_multiple_of(SIDE_STEP));
        let map = self.0.run(image, width, height)?.to_vec();
        let probability = |x: u32, y: u32| map[y as usize * width + x as usize];
        let marked =
            GrayImage::from_fn(image.width(), image.height(), |x, y| Luma([u8::from(probability(x, y) > TEXT_PIXEL)]));
        let mut blobs: Vec<Option<Blob>> = Vec::new();
        let labels = connected_components(&marked, Connectivity::Eight, Luma([0]));
        for (x, y, &Luma([label])) in labels.enumerate_pixels().filter(|(.., label)| label[0] > 0) {
            blobs.resize(blobs.len().max(label as usize), None);
            let rect = PixelRect { x, y, width: 1, height: 1 };
            let blob = blobs[label as usize - 1].get_or_insert(Blob { rect, pixels: 0, probability: 0.0 });
            blob.rect = blob.rect.union(rect);
            (blob.pixels, blob.probability) = (blob.pixels + 1, blob.probability + probability(x, y));
        }
        let is_text = |blob: &Blob| {
            blob.rect.width.min(blob.rect.height) >= THINNEST && blob.probability / blob.pixels as f32 >= TEXT_BOX
        };
        Ok(blobs.into_iter().flatten().filter(is_text).map(|blob| blob.rect).collect())
    }
}

/// The box of a core's line, in a picture that is `scale` times the size of the one that the band was cut from.
pub(crate) fn line_box(band: &Band, core: PixelRect, scale: f64) -> Option<PixelRect> {
    let (left, right) = (band.columns[core.x as usize] as f64, band.columns[core.right() as usize - 1] as f64 + 1.0);
    let (top, height) = (band.top as f64 + f64::from(core.y), f64::from(core.height));
    let margin = GROWTH * core.area() as f64 / f64::from(2 * (core.width + core.height));
    let [x, y, width, tall] = [left - margin, top - margin, right - left + 2.0 * margin, height + 2.0 * margin]
        .map(|it| (it * scale).round());
    band.own_rows.contains(&((top + height / 2.0) as usize)).then(|| PixelRect::covering(x, y, width, tall))
}
