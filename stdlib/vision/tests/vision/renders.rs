//! Real text and boxes, from `fixtures/prices.html`: one variant in each row and one style in each column.

use proptest::prelude::*;
use truetap_vision::Picture;

use crate::{diff, painted, rect, seeded};

const SHEETS: [(u32, &[u8]); 2] =
    [(1, include_bytes!("../fixtures/prices@1x.png")), (2, include_bytes!("../fixtures/prices@2x.png"))];

fn assert_row(row: u32, same: bool) {
    for (scale, png) in SHEETS {
        let sheet = Picture::decode(png).unwrap();
        for column in 0..3 {
            let cell = |row: u32| sheet.crop(rect(column * 120 * scale, row * 30 * scale, 120 * scale, 30 * scale));
            assert_ne!(cell(0), cell(row));
            for found in [diff(&cell(0), &cell(row)), diff(&cell(row), &cell(0))] {
                assert_eq!(found.same, same, "row {row}, column {column}, scale {scale}: {}", found.describe());
            }
        }
    }
}

#[test]
fn quarter_and_half_pixel_shifts_pass() {
    (1..=3).for_each(|row| assert_row(row, true));
}

#[test]
fn an_eight_is_not_a_three_a_six_or_a_zero() {
    (4..=6).for_each(|row| assert_row(row, false));
}

#[test]
fn a_comma_is_not_a_full_stop() {
    assert_row(7, false);
}

#[test]
fn a_shift_does_not_hide_a_digit() {
    assert_row(8, false);
}

#[test]
fn a_shift_of_two_pixels_fails() {
    assert_row(9, false);
}

#[test]
fn a_box_cut_out_before_and_after_half_a_pixel_passes() {
    let sheet = Picture::decode(SHEETS[0].1).unwrap();
    let (before, after) = (sheet.crop(rect(3, 3, 112, 24)), sheet.crop(rect(3, 63, 113, 24)));
    assert!(diff(&before, &after).same && diff(&after, &before).same);
}

#[test]
fn text_in_a_slightly_lighter_ink_fails() {
    let text = Picture::decode(SHEETS[0].1).unwrap().crop(rect(8, 8, 90, 16));
    let lighter = Picture::from_fn(90, 16, |x, y| text.pixel(x, y).unwrap().map(|level| level + (255 - level) / 10));
    assert!(!diff(&text, &lighter).same);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn one_sharply_changed_pixel_fails_even_inside_a_glyph(x in 0..360u32, y in 0..30u32) {
        let before = Picture::decode(SHEETS[0].1).unwrap().crop(rect(0, 0, 360, 30));
        let flipped = before.pixel(x, y).unwrap().map(|level| level ^ 0x80);
        let found = diff(&before, &painted(&before, rect(x, y, 1, 1), flipped));
        prop_assert_eq!((found.same, found.regions), (false, vec![rect(x, y, 1, 1)]));
    }
}
