use std::path::Path;

use image::{ImageFormat, Rgb, RgbImage, RgbaImage};
use truetap_vision::{Picture, PixelRect, VisionError};

use crate::{BLACK, WHITE, blank, encoded, painted, rect};

fn grey_jpeg() -> Vec<u8> {
    encoded(RgbImage::from_pixel(16, 8, Rgb([128; 3])), ImageFormat::Jpeg)
}

#[test]
fn a_full_page_survives_png() {
    let page = painted(&blank(2560, 16_384), rect(2000, 16_000, 9, 9), [1, 2, 3]);
    assert_eq!(Picture::decode(&page.to_png()).unwrap(), page);
}

#[test]
fn jpeg_is_read() {
    assert_eq!(Picture::decode(&grey_jpeg()).unwrap(), Picture::from_fn(16, 8, |_, _| [128; 3]));
}

#[test]
fn transparency_lies_on_white() {
    let image = RgbaImage::from_raw(3, 1, vec![0, 0, 0, 0, 0, 0, 0, 128, 9, 8, 7, 255]).unwrap();
    let picture = Picture::decode(&encoded(image, ImageFormat::Png)).unwrap();
    assert_eq!([0, 1, 2].map(|x| picture.pixel(x, 0).unwrap()), [WHITE, [127; 3], [9, 8, 7]]);
}

#[test]
fn white_marks_on_nothing_are_not_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [marked, empty] = [255, 0].map(|opacity| {
        let path = folder.path().join(format!("{opacity}.png"));
        RgbaImage::from_raw(2, 1, vec![0, 0, 0, 0, 255, 255, 255, opacity]).unwrap().save(&path).unwrap();
        path
    });
    let (marked, empty) = Picture::open_pair(&marked, &empty).unwrap();
    assert_eq!([marked.pixel(1, 0), empty.pixel(1, 0)], [Some(WHITE), Some([128; 3])]);
}

#[test]
fn a_huge_picture_is_refused_from_its_header() {
    for side in [60_000u16, 20_000] {
        let png =
            [&blank(1, 1).to_png()[..16], &u32::from(side).to_be_bytes(), &u32::from(side).to_be_bytes()].concat();
        let mut jpeg = grey_jpeg();
        let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        jpeg[frame + 5..frame + 9].copy_from_slice(&side.to_be_bytes().repeat(2));
        for bytes in [png, jpeg] {
            let wanted = format!("the picture is {side}x{side}; the limit is 32768 px a side and 100 million pixels");
            assert_eq!(Picture::decode(&bytes).unwrap_err().to_string(), wanted);
        }
    }
}

#[test]
fn what_is_not_a_whole_picture_is_refused() {
    assert!(matches!(Picture::decode(b""), Err(VisionError::UnknownFormat)));
    assert!(matches!(Picture::decode(b"GIF89a"), Err(VisionError::UnknownFormat)));
    let jpeg = encoded(RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8; 3])), ImageFormat::Jpeg);
    assert!(matches!(Picture::decode(&jpeg[..jpeg.len() - 200]), Err(VisionError::Damaged(_))));
    let png = blank(64, 64).to_png();
    assert!(matches!(Picture::decode(&png[..png.len() / 2]), Err(VisionError::Damaged(_))));
}

#[test]
fn a_file_is_opened_or_named_in_the_error() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    assert_eq!(Picture::open(&fixtures.join("prices@2x.png")).unwrap().width(), 720);
    for name in ["missing.png", "prices.html"] {
        assert!(Picture::open(&fixtures.join(name)).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn covering_rounds_outward_and_stops_at_zero() {
    assert_eq!(PixelRect::covering(1.5, 2.0, 3.0, 4.0), rect(1, 2, 4, 4));
    assert_eq!(PixelRect::covering(-2.5, -9.0, 4.0, 4.0), rect(0, 0, 2, 0));
    assert_eq!(PixelRect::covering(1.5, f64::NAN, 0.0, 4.0).area(), 0);
    assert_eq!(PixelRect::covering(1.0, 1.0, f64::INFINITY, 1.0).right(), u32::MAX);
}

#[test]
fn crops_and_fills_clip_to_the_picture() {
    let picture = painted(&blank(10, 10), rect(8, 8, u32::MAX, u32::MAX), BLACK);
    assert_eq!(picture.crop(rect(7, 9, 50, 50)), Picture::from_fn(3, 1, |x, _| if x == 0 { WHITE } else { BLACK }));
    let missed = picture.crop(rect(u32::MAX, 3, 5, 5));
    assert!(missed.is_empty());
    assert_eq!(Picture::decode(&missed.to_png()).unwrap(), blank(1, 1));
}
