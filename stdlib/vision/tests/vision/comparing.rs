use proptest::prelude::*;
use truetap_vision::{DiffOptions, Picture, compare};

use crate::{BLACK, blank, diff, painted, rect, seeded};

/// A black disc, sampled `samples` times each way in a pixel.
fn disc(centre: f64, radius: f64, samples: u32) -> Picture {
    Picture::from_fn(48, 48, |x, y| {
        let along = |start: u32, step: u32| f64::from(start) + (f64::from(step) + 0.5) / f64::from(samples) - centre;
        let all = samples * samples;
        let outside = (0..all).filter(|at| along(x, at % samples).hypot(along(y, at / samples)) > radius).count();
        [(255 * outside as u32 / all) as u8; 3]
    })
}

#[test]
fn other_anti_aliasing_passes_but_another_shape_fails() {
    let smooth = disc(24.0, 15.0, 16);
    for other in [disc(24.0, 15.0, 2), disc(24.0, 15.0, 4), disc(24.3, 15.0, 16)] {
        assert_eq!(diff(&smooth, &other).describe(), "nothing changed");
    }
    assert!(!diff(&smooth, &disc(24.0, 17.0, 16)).same);
}

#[test]
fn a_hairline_may_move_but_not_thicken_or_go() {
    let line = |area| painted(&blank(80, 40), area, [200; 3]);
    let before = line(rect(10, 20, 60, 1));
    assert!(diff(&before, &line(rect(11, 20, 60, 1))).same && diff(&before, &line(rect(10, 21, 60, 1))).same);
    assert!(!diff(&before, &line(rect(10, 20, 60, 2))).same && !diff(&before, &blank(80, 40)).same);
}

#[test]
fn a_few_faint_pixels_pass() {
    let specked = Picture::from_fn(200, 200, |x, y| [if x % 20 == 7 && y % 20 == 7 { 235 } else { 255 }; 3]);
    assert!(diff(&blank(200, 200), &painted(&specked, rect(50, 50, 4, 4), [240; 3])).same);
}

#[test]
fn a_faint_tint_over_an_area_fails() {
    let found = diff(&blank(100, 100), &painted(&blank(100, 100), rect(28, 28, 8, 8), [255, 252, 255]));
    assert_eq!((found.same, found.changed_pixels, found.regions), (false, 64, vec![rect(28, 28, 8, 8)]));
}

#[test]
fn a_faint_tint_over_a_texture_fails_but_dithering_passes() {
    let texture =
        |lift: u32| Picture::from_fn(48, 48, |x, y| [((x * x * 7 + y * y * 13 + x * y) % 200 + lift) as u8; 3]);
    assert!(!diff(&texture(0), &texture(4)).same);
    assert!(diff(&texture(0), &texture(1)).same);
}

#[test]
fn a_change_of_hue_at_the_same_brightness_fails() {
    let button = |colour| painted(&blank(60, 40), rect(10, 10, 40, 20), colour);
    assert_eq!(diff(&button([200, 60, 60]), &button([60, 131, 60])).changed_pixels, 800);
}

#[test]
fn a_whole_screen_that_changed_is_counted_in_full() {
    let found = diff(&blank(400, 300), &Picture::from_fn(400, 300, |_, _| [250; 3]));
    assert_eq!(found.describe(), "120000 pixels changed in 400x300 at (0, 0)");
}

#[test]
fn masks_hide_only_what_they_cover() {
    let after = painted(&blank(60, 60), rect(10, 10, 20, 20), BLACK);
    let masked = |mask| compare(&blank(60, 60), &after, &DiffOptions { masks: vec![mask], max_pixels: None });
    assert!(masked(rect(10, 10, 20, 20)).same && masked(rect(5, 5, u32::MAX, u32::MAX)).same);
    assert_eq!(masked(rect(0, 0, 60, 25)).regions, [rect(10, 25, 20, 5)]);
}

#[test]
fn max_pixels_allows_that_many() {
    let after = painted(&painted(&blank(99, 60), rect(5, 5, 3, 3), BLACK), rect(70, 40, 5, 4), BLACK);
    let allowing = |limit| compare(&blank(99, 60), &after, &DiffOptions { masks: vec![], max_pixels: Some(limit) });
    assert!(allowing(29).same && !allowing(28).same);
    assert_eq!(allowing(28).describe(), "29 pixels changed (28 allowed) in 2 regions, the largest 5x4 at (70, 40)");
}

#[test]
fn another_size_is_never_the_same() {
    let found = compare(&blank(40, 30), &blank(50, 20), &DiffOptions { masks: vec![], max_pixels: Some(u64::MAX) });
    assert_eq!((found.same, found.sizes_differ, found.changed_pixels), (false, true, 600));
    assert_eq!(found.regions, [rect(40, 0, 10, 20), rect(0, 20, 40, 10)]);
    assert_eq!(found.describe(), "the size changed from 40x30 to 50x20");
}

#[test]
fn empty_pictures_prove_nothing() {
    let found = diff(&blank(0, 5), &blank(0, 5));
    assert_eq!((found.same, found.describe().as_str()), (false, "there are no pixels to compare"));
}

#[test]
fn the_marked_picture_fades_all_but_the_changes() {
    let before = painted(&blank(60, 60), rect(0, 0, 10, 10), BLACK);
    let after = painted(&before, rect(30, 30, 1, 1), BLACK);
    let marked = diff(&before, &after).marked(&after);
    let colours = [(5, 5), (30, 30), (26, 30), (28, 30)].map(|(x, y)| marked.pixel(x, y).unwrap());
    assert_eq!(colours, [[179; 3], [230, 0, 60], [255, 140, 0], [255; 3]]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_sizes_and_masks_give_a_consistent_diff(
        sizes in prop::array::uniform4(0..12u32),
        mask in prop::array::uniform4(prop_oneof![0..12u32, Just(u32::MAX)]),
        seed in 0..1000u32,
    ) {
        let noise = |width, height, seed: u32| Picture::from_fn(width, height, |x, y| [((x + 3) * (y + 7) * seed) as u8; 3]);
        let (expected, actual) = (noise(sizes[0], sizes[1], seed), noise(sizes[2], sizes[3], seed + 1));
        let options = DiffOptions { masks: vec![rect(mask[0], mask[1], mask[2], mask[3])], max_pixels: None };
        let found = compare(&expected, &actual, &options);
        prop_assert_eq!(found.regions.is_empty(), found.changed_pixels == 0);
        prop_assert!(found.regions.iter().map(|region| region.area()).sum::<u64>() >= found.changed_pixels);
        prop_assert_eq!(found.marked(&actual).width(), actual.width());
        prop_assert_eq!(compare(&actual, &actual, &options).same, !actual.is_empty());
    }
}
