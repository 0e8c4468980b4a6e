//! The order in which a person reads things.

use truetap_driver::Measure;

/// Sorts line by line from the top, and along each line as its script runs.
pub fn screen_order<T>(things: &mut [(T, Measure)]) {
    things.sort_by(|a, b| a.1.rect.y.total_cmp(&b.1.rect.y));
    let mut rest = things;
    while let Some((_, first)) = rest.first() {
        let first = *first;
        let shares_line =
            |other: &Measure| -first.rect.gap_y(&other.rect) > first.rect.height.min(other.rect.height) / 2.0;
        let length = 1 + rest[1..].iter().take_while(|(_, other)| shares_line(other)).count();
        let (line, after) = rest.split_at_mut(length);
        let along = |measure: &Measure| if first.right_to_left { -measure.rect.right() } else { measure.rect.x };
        line.sort_by(|a, b| along(&a.1).total_cmp(&along(&b.1)));
        rest = after;
    }
}
