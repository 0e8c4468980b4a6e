//! The reader, with the real weights that `tools/setup ocr` fetches.

use truetap_ocr::{OcrError, Reader, Weights};
use truetap_vision::{Picture, PixelRect};

fn reader() -> Reader {
    let fetched = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/ocr");
    Reader::load(&Weights::new(std::env::var_os("TRUETAP_OCR_DIR").unwrap_or(fetched.into()), None)).unwrap()
}

/// Some rows of a column of prices, each on a line of its own.
fn prices(rows: &[u32]) -> Picture {
    let sheet = Picture::decode(include_bytes!("../../vision/tests/fixtures/prices@2x.png")).unwrap();
    Picture::from_fn(200, 120 * rows.len() as u32, |x, y| match y % 120 {
        10..50 => sheet.pixel(x + 12, rows[y as usize / 120] * 60 + y % 120).unwrap(),
        _ => [255; 3],
    })
}

#[test]
fn the_same_pixels_are_never_read_twice() {
    let reader = reader();
    let read = |rows: &[u32]| {
        let before = reader.model_runs();
        let lines = reader.read(&prices(rows), 1.0).unwrap();
        (lines.into_iter().map(|line| line.text).collect::<Vec<_>>().join(", "), reader.model_runs() - before)
    };
    assert_eq!(read(&[0, 4]), ("Bill $48.70, Bill $43.70".to_owned(), 4));
    assert_eq!(read(&[4, 0]), ("Bill $43.70, Bill $48.70".to_owned(), 0));
    assert_eq!(read(&[4, 5]), ("Bill $43.70, Bill $46.70".to_owned(), 2));
}

#[test]
fn a_picture_with_no_words_has_no_lines_and_one_too_wide_is_refused() {
    let (reader, white) = (reader(), |width, height| Picture::from_fn(width, height, |_, _| [255; 3]));
    let mut square = white(200, 200);
    square.fill(PixelRect { x: 20, y: 20, width: 150, height: 150 }, [0, 90, 200]);
    for picture in [white(0, 0), white(1, 1), white(3000, 2), square] {
        assert!(reader.read(&picture, 1.0).unwrap().is_empty());
    }
    assert!(matches!(reader.read(&white(9000, 4), 1.0), Err(OcrError::TooLarge(_))));
}
