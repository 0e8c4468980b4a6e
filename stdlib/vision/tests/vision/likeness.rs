use image::ImageFormat;
use truetap_vision::matching::{Likeness, Shown, likeness};
use truetap_vision::{Picture, PixelRect};

use crate::{blank, encoded, painted, rect, resized};

const RED: [u8; 3] = [200, 40, 40];

/// A ball and a post on a lawn.
fn scene(ball: [u8; 3], ball_at: f64) -> Picture {
    Picture::from_fn(240, 240, |x, y| match () {
        () if (f64::from(x) - ball_at).hypot(f64::from(y) - 110.0) < 45.0 => ball,
        () if (150..165).contains(&x) && y > 70 => [90, 60, 30],
        () if y > 170 => [110, 160, 80],
        () => [220, 232, 242],
    })
}

fn between(one: &Picture, other: &Picture, covered: &[PixelRect]) -> Likeness {
    likeness(
        &Shown { picture: one.clone(), covered: Vec::new() },
        &Shown { picture: other.clone(), covered: covered.to_vec() },
    )
}

#[test]
fn a_picture_is_itself_when_resized_cropped_or_recompressed() {
    let picture = scene(RED, 90.0);
    let jpeg = Picture::decode(&encoded(picture.as_rgb().clone(), ImageFormat::Jpeg)).unwrap();
    let cropped = resized(&picture.crop(rect(0, 35, 240, 170)), 480, 340);
    for other in [resized(&picture, 90, 90), jpeg, cropped] {
        assert_eq!([between(&picture, &other, &[]), between(&other, &picture, &[])], [Likeness::Same; 2]);
    }
}

#[test]
fn other_colours_and_other_shapes_are_told_apart() {
    let picture = scene(RED, 90.0);
    assert_eq!(between(&picture, &scene([40, 70, 190], 90.0), &[]), Likeness::Recoloured);
    assert_eq!(between(&picture, &scene(RED, 190.0), &[]), Likeness::Different);
    assert_eq!(between(&picture, &blank(0, 0), &[]), Likeness::Different);
}

#[test]
fn what_is_known_to_lie_over_a_picture_is_left_out_unless_it_hides_most() {
    let (picture, label) = (scene(RED, 90.0), rect(70, 90, 100, 40));
    let labelled = painted(&picture, label, [0; 3]);
    assert_ne!(between(&picture, &labelled, &[]), Likeness::Same);
    assert_eq!(between(&picture, &labelled, &[label]), Likeness::Same);
    assert_eq!(between(&picture, &labelled, &[rect(0, 0, 240, 200)]), Likeness::Different);
}
