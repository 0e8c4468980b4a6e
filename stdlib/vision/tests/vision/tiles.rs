use truetap_vision::changed_tiles;

use crate::{BLACK, blank, painted, rect};

#[test]
fn a_dot_changes_the_tiles_that_it_touches() {
    let after = painted(&blank(70, 40), rect(63, 35, 2, 1), BLACK);
    assert_eq!(changed_tiles(&blank(70, 40), &after), [rect(32, 32, 32, 8), rect(64, 32, 6, 8)]);
}

#[test]
fn a_tint_counts_only_if_it_can_be_seen() {
    let tinted =
        |side, level| changed_tiles(&blank(64, 64), &painted(&blank(64, 64), rect(0, 0, side, side), [level; 3]));
    assert_eq!(tinted(10, 245), [rect(0, 0, 32, 32)]);
    assert!(tinted(3, 245).is_empty() && tinted(64, 253).is_empty());
}

#[test]
fn a_nudge_of_one_pixel_counts() {
    let square_at = |x| painted(&blank(32, 32), rect(x, 8, 9, 9), BLACK);
    assert_eq!(changed_tiles(&square_at(8), &square_at(9)).len(), 1);
}

#[test]
fn tiles_that_only_one_picture_has_are_changed() {
    assert_eq!(changed_tiles(&blank(32, 40), &blank(32, 32)), [rect(0, 32, 32, 8)]);
}
