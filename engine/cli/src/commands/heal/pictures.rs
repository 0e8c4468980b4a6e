//! An element as it was and as it is: the files' paths, and in a terminal with colours a rough copy of each.

use std::path::Path;

use truetap_evidence::{Portrait, RepairRecord};
use truetap_vision::Picture;

use crate::output::say;

/// In characters, each of which shows two pixels.
const COLUMNS: u32 = 38;
const ROWS: u32 = 7;
/// How much of the page is shown around the element, as a share of its size.
const SURROUNDINGS: f64 = 0.15;

/// The lines of a picture of the element.
fn sketch(run: &Path, portrait: &Portrait) -> Option<Vec<String>> {
    let (frame, rect) = (portrait.frame.as_ref()?, portrait.rect?);
    let picture = Picture::open(&run.join(&frame.path)).ok()?;
    let scale = f64::from(picture.width()) / f64::from(frame.viewport.width);
    let cell = (rect.width / f64::from(COLUMNS)).max(rect.height / f64::from(2 * ROWS)) * (1.0 + 2.0 * SURROUNDINGS);
    let colour = |column: u32, row: u32| {
        let offset = |place: u32, count: u32, part: u32| {
            (f64::from(place) - f64::from(count) / 2.0 + f64::from(part) / 3.0) * cell
        };
        let samples: Vec<[u8; 3]> = (0..9)
            .filter_map(|part| {
                let (x, y) = (
                    rect.centre().x + offset(column, COLUMNS, part % 3),
                    rect.centre().y + offset(row, 2 * ROWS, part / 3),
                );
                picture.pixel((x * scale) as u32, (y * scale) as u32)
            })
            .collect();
        let mean =
            |channel: usize| samples.iter().map(|it| usize::from(it[channel])).sum::<usize>() / samples.len().max(1);
        format!("2;{};{};{}", mean(0), mean(1), mean(2))
    };
    let line = |row: u32| {
        (0..COLUMNS)
            .map(|it| format!("\x1b[38;{};48;{}m▀", colour(it, 2 * row), colour(it, 2 * row + 1)))
            .collect::<String>()
    };
    Some((0..ROWS).map(|row| line(row) + "\x1b[0m").collect())
}

pub(super) fn show(run: &Path, repair: &RepairRecord) {
    let portraits = [("Before", Some(&repair.before)), ("Now", repair.after.as_ref())];
    let sketches: Vec<_> =
        portraits.iter().filter(|_| console::colors_enabled()).filter_map(|(_, it)| sketch(run, (*it)?)).collect();
    for row in (0..ROWS as usize).filter(|_| !sketches.is_empty()) {
        say(format_args!("   {}", sketches.iter().map(|lines| lines[row].as_str()).collect::<Vec<_>>().join("  ")));
    }
    for (title, frame) in portraits.into_iter().filter_map(|(title, it)| Some((title, it?.frame.as_ref()?))) {
        say(format_args!("   {title}: {}", truetap_report::printable(&run.join(&frame.path).to_string_lossy())));
    }
}
