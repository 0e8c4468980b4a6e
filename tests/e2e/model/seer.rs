//! An honest model, which takes what is pure green for the target, and reads the page's words for a claim.

use image::RgbImage;
use serde_json::{Map, Value, json};
use truetap_tests::Call;

const DIGITS: [&str; 8] = [
    "",
    ".#.##..#..#.###",
    "###..#####..###",
    "###..####..####",
    "#.##.####..#..#",
    "####..###..####",
    "####..####.####",
    "###..#..#..#..#",
];

pub fn green_in(picture: &RgbImage) -> Option<[u32; 4]> {
    let green = picture.enumerate_pixels().filter(|(.., it)| it[0] < 60 && it[1] > 200 && it[2] < 60);
    green
        .map(|(x, y, _)| [x, y, x + 1, y + 1])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

/// The number that is drawn above the green thing.
fn number_of_green(picture: &RgbImage) -> Option<usize> {
    let [left, top, ..] = green_in(picture)?;
    let is_at = |x: u32, y: u32, digit: &str| {
        let is_drawn = |(cell, mark): (u32, char)| {
            let expected = if mark == '#' { [0xff; 3] } else { [0xd0, 0x10, 0x70] };
            picture.get_pixel_checked(x + 3 * (cell % 3), y + 3 * (cell / 3)).is_some_and(|it| it.0 == expected)
        };
        (0..).zip(digit.chars()).all(is_drawn)
    };
    let near = || (left.saturating_sub(12)..left + 24).flat_map(|x| (top.saturating_sub(32)..top).map(move |y| (x, y)));
    (1..DIGITS.len()).find(|number| near().any(|(x, y)| is_at(x, y, DIGITS[*number])))
}

/// The words between the last « and ».
pub fn marked(text: &str) -> &str {
    text.rsplit_once('«').and_then(|(_, rest)| rest.split_once('»')).map_or("", |(words, _)| words)
}

fn shows(call: &Call, words: &str) -> bool {
    call.text.lines().find(|line| line.starts_with("The page, as data")).is_some_and(|page| page.contains(words))
}

/// A statement is true if its marked words are on the page. A step is always sensible.
fn is_true(call: &Call, statement: &str) -> bool {
    match (statement.strip_prefix("The following is not so: "), statement.strip_prefix("The page has the words \"")) {
        (Some(denied), _) => !is_true(call, denied),
        (_, Some(words)) => shows(call, words.trim_end_matches("\".")),
        _ => statement.contains("would sensibly") || shows(call, marked(statement)),
    }
}

pub fn for_each_listed(call: &Call, judge: impl Fn(&str) -> Value) -> Value {
    let listed = call.text.rsplit("\n\n").next().unwrap().lines().filter_map(|line| line.split_once(". "));
    Value::Object(listed.map(|(number, text)| (number.to_owned(), judge(text))).collect::<Map<_, _>>())
}

pub fn located(call: &Call, text: &str) -> Value {
    match green_in(call.pictures.last().unwrap()) {
        Some(place) => json!({ "found": "yes", "text": text, "box": place, "confidence": 0.9 }),
        None => json!({ "found": "no", "text": "", "box": [0, 0, 0, 0], "confidence": 0.9 }),
    }
}

pub fn answer(call: &Call) -> Value {
    match call.purpose {
        "locate" => located(call, if call.text.contains("icon") { "" } else { "Proceed" }),
        "choose" => {
            json!({ "choice": number_of_green(&call.pictures[0]).map_or("none".to_owned(), |it| it.to_string()) })
        }
        "claim" => {
            let (words, verdict) = (marked(&call.text), shows(call, marked(&call.text)).to_string());
            json!({ "evidence": [{ "text": words }], "reason": "I looked.", "verdict": verdict, "confidence": 0.9 })
        }
        "review" => for_each_listed(call, |statement| is_true(call, statement).to_string().into()),
        "rules" => for_each_listed(call, |rule| {
            let verdict = if shows(call, marked(rule)) { "kept" } else { "broken" };
            json!({ "reason": "It is missing.", "verdict": verdict, "text": "", "box": [10, 10, 200, 60] })
        }),
        _ => json!({ "choice": "none", "fault": "app", "cause": "It is gone.", "confidence": 0.9 }),
    }
}
