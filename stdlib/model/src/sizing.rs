//! Pictures as they are sent.

use std::ops::RangeInclusive;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::DynamicImage;
use image::imageops::FilterType;
use truetap_vision::Picture;

use crate::Family;
use crate::frame::Frame;

pub(crate) struct Sizing {
    pub long_edge: u32,
    pub short_edge: u32,
    /// The side of the square that one token stands for.
    pub tile: u32,
    pub tiles: RangeInclusive<u32>,
    pub has_whole_tiles: bool,
}

impl Sizing {
    pub fn fit(&self, (width, height): (u32, u32)) -> (u32, u32) {
        let (width, height) = (f64::from(width.max(1)), f64::from(height.max(1)));
        let step = if self.has_whole_tiles { self.tile } else { 1 };
        let side = |length: f64| ((length / f64::from(step)).round() as u32).max(1) * step;
        let size_at = |zoom: f64| (side(width * zoom), side(height * zoom));
        let mut zoom = (f64::from(self.long_edge) / width.max(height))
            .min(f64::from(self.short_edge) / width.min(height))
            .min(1.0);
        while self.tiles_in(size_at(zoom)) > *self.tiles.end() {
            zoom *= 0.99;
        }
        while self.tiles_in(size_at(zoom)) < *self.tiles.start() {
            zoom *= 1.01;
        }
        size_at(zoom)
    }

    pub fn tiles_in(&self, (width, height): (u32, u32)) -> u32 {
        width.div_ceil(self.tile) * height.div_ceil(self.tile)
    }
}

pub(crate) struct SentPicture {
    pub png: Vec<u8>,
    pub frame: Frame,
}

impl SentPicture {
    pub async fn prepare_all(pictures: Vec<Picture>, family: Family) -> Vec<Self> {
        let prepare = move || pictures.iter().map(|picture| Self::prepare(picture, family)).collect();
        tokio::task::spawn_blocking(prepare).await.expect("resizing doesn't panic")
    }

    fn prepare(picture: &Picture, family: Family) -> Self {
        let frame = Frame::new(family, (picture.width(), picture.height()));
        let (width, height) = frame.sent;
        let png = if frame.sent == frame.original || picture.is_empty() {
            picture.to_png()
        } else {
            // The generic `resize` would be compiled here, and take seconds in a debug build.
            let whole = DynamicImage::from(picture.as_rgb().clone());
            Picture::from(whole.resize_exact(width, height, FilterType::CatmullRom).into_rgb8()).to_png()
        };
        Self { png, frame }
    }

    pub fn data_url(&self) -> String {
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&self.png))
    }
}
