//! Pictures: reading, writing and cutting.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb, RgbImage};

use crate::{PixelRect, VisionError};

/// The longest side of a picture that can be read.
pub const MAX_SIDE: u32 = 32_768;
/// The most pixels in a picture that can be read.
pub const MAX_PIXELS: u64 = 100_000_000;

/// Opaque 8-bit RGB. What was transparent lies on white, as on a page.
#[derive(Clone)]
pub struct Picture {
    colours: RgbImage,
    /// That of each pixel in the file, if any was transparent. Only a search for the picture heeds it.
    opacity: Option<Vec<u8>>,
}

impl Picture {
    /// Reads a PNG or JPEG. One beyond the limits is refused from its header.
    pub fn decode(bytes: &[u8]) -> Result<Self, VisionError> {
        Self::read(Cursor::new(bytes))
    }

    /// As [`Picture::decode`]; the file's extension doesn't matter.
    pub fn open(path: &Path) -> Result<Self, VisionError> {
        let read = || Self::read(BufReader::new(File::open(path)?));
        read().map_err(|cause| VisionError::File { path: path.into(), cause: Box::new(cause) })
    }

    /// Reads two pictures at once. If neither can be read, the error is the first one's.
    pub fn open_pair(first: &Path, second: &Path) -> Result<(Self, Self), VisionError> {
        // A pool of threads would take longer to start than a screenshot does to read.
        std::thread::scope(|scope| {
            let second = scope.spawn(|| Self::open(second));
            let mut pair = [Self::open(first)?, second.join().expect("decoding doesn't panic")?];
            // White words on nothing must not equal nothing.
            if pair.iter().all(|it| it.opacity.is_some()) && pair.iter().any(Self::has_light_marks) {
                pair.iter_mut().for_each(|it| it.lay_on_grey(128));
            }
            Ok(pair.into())
        })
    }

    /// As [`Picture::open`], but light marks on a transparent ground are laid on black, where they can be read.
    pub fn open_legibly(path: &Path) -> Result<Self, VisionError> {
        let mut picture = Self::open(path)?;
        if picture.has_light_marks() {
            picture.lay_on_grey(0);
        }
        picture.opacity = None;
        Ok(picture)
    }

    fn has_light_marks(&self) -> bool {
        let marks = || self.colours.pixels().zip(self.opacity.iter().flatten()).filter(|(_, opacity)| **opacity > 127);
        marks().filter(|(pixel, _)| distance(pixel.0, [255; 3]) < 64).count() * 2 > marks().count()
    }

    /// In place of the white that shows through.
    fn lay_on_grey(&mut self, grey: u8) {
        for (pixel, opacity) in self.colours.pixels_mut().zip(self.opacity.take().into_iter().flatten()) {
            let darker = (u16::from(255 - opacity) * u16::from(255 - grey) / 255) as u8;
            pixel.0 = pixel.0.map(|level| level.saturating_sub(darker));
        }
    }

    pub fn from_fn(width: u32, height: u32, colour_at: impl Fn(u32, u32) -> [u8; 3]) -> Self {
        RgbImage::from_fn(width, height, |x, y| Rgb(colour_at(x, y))).into()
    }

    pub fn as_rgb(&self) -> &RgbImage {
        &self.colours
    }

    fn read(mut source: impl BufRead + Seek) -> Result<Self, VisionError> {
        let head = source.fill_buf()?;
        let format = match image::guess_format(head) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
            _ => return Err(VisionError::UnknownFormat),
        };
        // The PNG decoder gives the size only once it has found the pixels, which a forged file may lack.
        if let Some(&[b'I', b'H', b'D', b'R', w0, w1, w2, w3, h0, h1, h2, h3]) = head.get(12..24) {
            check_size((u32::from_be_bytes([w0, w1, w2, w3]), u32::from_be_bytes([h0, h1, h2, h3])))?;
        }
        let decoder = ImageReader::with_format(&mut source, format).into_decoder()?;
        check_size(decoder.dimensions())?;
        let picture = on_white(DynamicImage::from_decoder(decoder)?);
        if format == ImageFormat::Jpeg {
            check_jpeg_is_whole(source)?;
        }
        Ok(picture)
    }

    pub fn width(&self) -> u32 {
        self.colours.width()
    }

    pub fn height(&self) -> u32 {
        self.colours.height()
    }

    /// True of a crop that missed the picture.
    pub fn is_empty(&self) -> bool {
        self.width() == 0 || self.height() == 0
    }

    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 3]> {
        self.colours.get_pixel_checked(x, y).map(|pixel| pixel.0)
    }

    /// PNG has no empty picture, so one white pixel stands for it.
    pub fn to_png(&self) -> Vec<u8> {
        if self.is_empty() {
            return Self::from_fn(1, 1, |_, _| [255; 3]).to_png();
        }
        let mut png = Cursor::new(Vec::new());
        self.colours.write_to(&mut png, ImageFormat::Png).expect("RGB pixels always encode into memory");
        png.into_inner()
    }

    /// The part of `area` that lies in the picture.
    pub fn crop(&self, area: PixelRect) -> Self {
        let area = area.clipped(self.width(), self.height());
        Self::from_fn(area.width, area.height, |x, y| self.colours[(area.x + x, area.y + y)].0)
    }

    pub fn fill(&mut self, area: PixelRect, colour: [u8; 3]) {
        for point in area.clipped(self.width(), self.height()).points() {
            self.colours[point] = Rgb(colour);
        }
    }

    pub(crate) fn opacity(&self) -> Option<&[u8]> {
        self.opacity.as_deref()
    }

    /// The first `width` pixels of a row.
    pub(crate) fn row(&self, y: u32, width: u32) -> &[[u8; 3]] {
        &self.colours.as_raw().as_chunks().0[y as usize * self.width() as usize..][..width as usize]
    }
}

impl From<RgbImage> for Picture {
    fn from(colours: RgbImage) -> Self {
        Self { colours, opacity: None }
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.colours == other.colours
    }
}

impl Eq for Picture {}

impl fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Picture({}x{})", self.width(), self.height())
    }
}

/// The largest change in any channel.
pub fn distance(one: [u8; 3], other: [u8; 3]) -> u8 {
    one[0].abs_diff(other[0]).max(one[1].abs_diff(other[1])).max(one[2].abs_diff(other[2]))
}

fn check_size((width, height): (u32, u32)) -> Result<(), VisionError> {
    if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(VisionError::TooLarge { width, height });
    }
    Ok(())
}

/// The decoder fills in what is missing with grey.
fn check_jpeg_is_whole(mut source: impl BufRead + Seek) -> Result<(), VisionError> {
    let mut bytes = Vec::new();
    source.rewind()?;
    source.read_to_end(&mut bytes)?;
    let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
    let (end_of_image, start_of_scan) = (last(0xd9), last(0xda));
    (end_of_image > start_of_scan).then_some(()).ok_or(VisionError::Damaged("it is cut short".to_owned()))
}

fn on_white(image: DynamicImage) -> Picture {
    if !image.color().has_alpha() {
        return image.into_rgb8().into();
    }
    let (width, height, mut bytes) = (image.width(), image.height(), image.into_rgba8().into_raw());
    let pixels = bytes.as_chunks_mut::<4>().0;
    let (count, is_opaque) = (pixels.len(), pixels.iter().fold(255, |least, pixel| least & pixel[3]) == 255);
    let opacity = (!is_opaque).then(|| pixels.iter().map(|pixel| pixel[3]).collect());
    for pixel in pixels.iter_mut().take(if is_opaque { 0 } else { count }) {
        *pixel = pixel.map(|level| 255 - (u16::from(255 - level) * u16::from(pixel[3]) / 255) as u8);
    }
    // In place, since fresh memory costs more than the copying. Each pixel overwrites the opacity of the one before.
    for index in 0..count {
        bytes.copy_within(4 * index..4 * index + 4, 3 * index);
    }
    bytes.truncate(3 * count);
    Picture { colours: RgbImage::from_raw(width, height, bytes).expect("there are three bytes a pixel"), opacity }
}
