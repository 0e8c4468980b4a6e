use image::{ImageFormat, Rgba, RgbaImage};
use proptest::prelude::*;
use truetap_vision::matching::{find, is_flat};
use truetap_vision::{Picture, PixelRect};

use crate::{BLACK, WHITE, blank, encoded, painted, pasted, rect, resized, seeded};

const GOLD: [u8; 3] = [240, 180, 20];
const NAVY: [u8; 3] = [20, 30, 70];

/// How much of a pixel a star with so many points covers, from 0 to 255.
fn star_cover(points: u32, side: u32, x: u32, y: u32) -> u8 {
    let inside = (0..16).filter(|sample| {
        let along = |at: u32, step: u32| (f64::from(at) + (f64::from(step) + 0.5) / 4.0) / f64::from(side) - 0.5;
        let (x, y) = (along(x, sample % 4), along(y, sample / 4));
        x.hypot(y) < 0.32 + 0.13 * (f64::from(points) * x.atan2(-y)).cos()
    });
    (inside.count() * 255 / 16) as u8
}

fn star(points: u32, side: u32, ink: [u8; 3], ground: [u8; 3]) -> Picture {
    Picture::from_fn(side, side, |x, y| {
        let cover = u32::from(star_cover(points, side, x, y));
        std::array::from_fn(|at| ((u32::from(ink[at]) * cover + u32::from(ground[at]) * (255 - cover)) / 255) as u8)
    })
}

fn places(wanted: &Picture, within: &Picture) -> Vec<PixelRect> {
    find(wanted, within, 0.5..=2.0).into_iter().map(|found| found.rect).collect()
}

#[track_caller]
fn assert_near(found: &[PixelRect], wanted: PixelRect) {
    let sides = |it: PixelRect| [it.x, it.y, it.right(), it.bottom()];
    let is_near = |it: PixelRect| sides(it).into_iter().zip(sides(wanted)).all(|(one, other)| one.abs_diff(other) <= 2);
    assert!(matches!(found, &[only] if is_near(only)), "{found:?} is not just {wanted:?}");
}

#[test]
fn every_copy_is_found_once_and_the_exact_one_first() {
    let wanted = star(5, 40, GOLD, WHITE);
    let screen = pasted(&pasted(&blank(400, 200), &star(5, 29, GOLD, WHITE), 10, 20), &wanted, 360, 160);
    let found = places(&wanted, &screen);
    assert_eq!(found[0], rect(360, 160, 40, 40));
    assert_near(&found[1..], rect(10, 20, 29, 29));
    let row = (0..9).fold(blank(400, 60), |screen, at| pasted(&screen, &wanted, at * 41, 7));
    assert_eq!(places(&wanted, &row).len(), 9);
}

#[test]
fn another_colour_or_shape_is_no_match() {
    let wanted = star(5, 40, GOLD, WHITE);
    for other in [[190; 3], [240, 130, 20], [120, 90, 10]].map(|ink| star(5, 40, ink, WHITE)) {
        assert_eq!(places(&wanted, &pasted(&blank(200, 100), &other, 50, 30)), []);
    }
    assert_eq!(places(&wanted, &pasted(&blank(200, 100), &star(6, 40, GOLD, WHITE), 50, 30)), []);
}

#[test]
fn colours_of_one_brightness_are_told_apart() {
    let wanted = star(5, 40, [200, 60, 60], [60, 131, 60]);
    let screen = pasted(&Picture::from_fn(200, 100, |_, _| [60, 131, 60]), &wanted, 77, 31);
    assert_eq!(places(&wanted, &screen), [rect(77, 31, 40, 40)]);
}

#[test]
fn a_transparent_template_is_found_on_any_ground_but_only_in_its_own_colour() {
    for (ink, ground) in [(BLACK, GOLD), (WHITE, NAVY), (GOLD, NAVY), (GOLD, WHITE)] {
        let cut_out = RgbaImage::from_fn(48, 48, |x, y| Rgba([ink[0], ink[1], ink[2], star_cover(5, 48, x, y)]));
        let wanted = Picture::decode(&encoded(cut_out, ImageFormat::Png)).unwrap();
        let screen = pasted(&Picture::from_fn(300, 100, |_, _| ground), &star(5, 36, ink, ground), 20, 30);
        let screen = pasted(&screen, &star(5, 36, [200, 40, 90], ground), 100, 30);
        assert_near(&places(&wanted, &painted(&screen, rect(180, 10, 100, 80), ink)), rect(20, 30, 36, 36));
    }
}

/// The rows, drawn at one pixel ratio, that match the first at another. Rows 0 to 3 say $48.70, each a little shifted,
/// and rows 4 to 6 have another digit. Each column has its own font.
fn rows_like_the_first(column: u32, wanted_ratio: u32, shown_ratio: u32) -> Vec<u32> {
    let pngs = [&include_bytes!("../fixtures/prices@1x.png")[..], include_bytes!("../fixtures/prices@2x.png")];
    let top = |ratio: u32, rows: u32| {
        let all = Picture::decode(pngs[ratio as usize - 1]).unwrap();
        all.crop(rect(column * 120 * ratio, 0, 120 * ratio, rows * 30 * ratio))
    };
    let found = places(&top(wanted_ratio, 1), &top(shown_ratio, 7));
    let mut rows: Vec<u32> = found.into_iter().map(|found| (found.y / shown_ratio + 15) / 30).collect();
    rows.sort();
    rows
}

#[test]
fn words_are_found_when_shifted_but_not_with_another_digit() {
    for (column, ratio) in (0..3).flat_map(|column| [(column, 1), (column, 2)]) {
        assert_eq!(rows_like_the_first(column, ratio, ratio), [0, 1, 2, 3], "column {column} at {ratio}x");
    }
}

#[test]
fn words_are_found_at_another_pixel_ratio_where_only_bold_digits_are_told_apart() {
    for (wanted, shown) in [(1, 2), (2, 1)] {
        for thin in 0..2 {
            assert!(rows_like_the_first(thin, wanted, shown).starts_with(&[0, 1, 2, 3]), "column {thin} at {shown}x");
        }
        assert_eq!(rows_like_the_first(2, wanted, shown), [0, 1, 2, 3], "at {shown}x");
    }
}

#[test]
fn a_small_shape_in_a_wide_margin_is_found_at_another_size() {
    let wanted = pasted(&blank(90, 90), &star(5, 24, NAVY, WHITE), 33, 33);
    let screen = pasted(&blank(200, 120), &star(5, 16, NAVY, WHITE), 72, 52);
    assert_near(&places(&wanted, &screen), rect(50, 30, 60, 60));
}

#[test]
fn what_is_flat_empty_or_too_large_is_never_found() {
    let clear = Picture::decode(&encoded(RgbaImage::new(20, 20), ImageFormat::Png)).unwrap();
    for wanted in [blank(20, 20), blank(0, 0), blank(1, 1), clear] {
        assert!(is_flat(&wanted));
        assert_eq!(places(&wanted, &blank(100, 100)), []);
    }
    let wanted = star(5, 90, GOLD, WHITE);
    assert!(!is_flat(&wanted));
    assert_eq!((places(&wanted, &blank(0, 9)), places(&wanted, &resized(&wanted, 30, 30))), (vec![], vec![]));
    assert_eq!(places(&wanted, &wanted), [rect(0, 0, 90, 90)]);
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 24, ..seeded() })]

    #[test]
    fn a_shape_is_found_at_any_place_and_size(side in 20..80u32, x in 0..120u32, y in 0..40u32) {
        let screen = pasted(&blank(200, 120), &star(5, side, NAVY, WHITE), x, y);
        assert_near(&places(&star(5, 40, NAVY, WHITE), &screen), rect(x, y, side, side));
    }

    #[test]
    fn no_sizes_make_a_search_panic(sizes in prop::array::uniform4(1..30u32), seed in 1..99u32) {
        let noise = |width, height| Picture::from_fn(width, height, |x, y| [((x + 3) * (y + 7) * seed) as u8; 3]);
        for found in find(&noise(sizes[0], sizes[1]), &noise(sizes[2], sizes[3]), 0.01..=100.0) {
            prop_assert!(found.score <= 1.0 && found.rect.area() > 0);
        }
    }
}
