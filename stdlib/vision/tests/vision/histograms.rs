use truetap_vision::{Histogram, Picture, Similarity};

use crate::{BLACK, blank, painted, rect};

fn histogram(colour: impl Fn(u32, u32) -> [u32; 3]) -> Histogram {
    Histogram::of(&Picture::from_fn(64, 48, |x, y| colour(x, y).map(|channel| channel as u8)))
}

/// The figures are OpenCV 5.1's for the same pixels: `cvtColor`, `calcHist`, `normalize` and `compareHist`.
#[test]
fn the_measures_are_those_of_opencv() {
    let (one, other) = (histogram(|x, y| [x * 4, y * 5, x * y]), histogram(|x, y| [x * x, y * 3 + 40, x + y]));
    for (Similarity { correlation, chi_square, intersection }, expected) in [
        (one.similarity(&other), [0.754_110_30, 4.107_150_84, 9.161_558_92]),
        (other.similarity(&one), [0.754_110_30, 9.172_622_82, 9.161_558_92]),
    ] {
        let found = [correlation, chi_square, intersection];
        assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-5), "{found:?}");
    }
}

#[test]
fn a_move_shows_only_in_the_histogram_of_a_part() {
    let [left, right] = [2, 30].map(|x| painted(&blank(40, 20), rect(x, 4, 6, 6), BLACK));
    assert_eq!(Histogram::of(&left), Histogram::of(&right));
    let [left, right] = [left, right].map(|picture| Histogram::of_part(&picture, rect(0, 0, 20, 20)));
    assert!(left.similarity(&right).chi_square > 0.0);
}
