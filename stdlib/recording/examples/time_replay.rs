//! Loads a HAR file, answers each of its requests, and prints the times as JSON: `time_replay FOLDER NAME [--load-only]`.

use std::sync::Arc;
use std::time::Instant;

use serde_json::json;
use truetap_recording::{Known, Player, Recording, Staging};
use truetap_types::Root;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, folder, name, flags @ ..] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: time_replay FOLDER NAME [--load-only]".into());
    };
    let began = Instant::now();
    let recording = Arc::new(Recording::load(&Root::new(folder.as_ref())?, name)?);
    recording.prepare();
    let load_ms = began.elapsed().as_secs_f64() * 1e3;

    let (mut player, known) =
        (Player::new(recording.clone(), Staging { is_whole: true, ..Staging::default() }), Known::default());
    let mut match_ms = Vec::new();
    for entry in recording.entries().iter().filter(|_| flags.is_empty()) {
        // Today's request differs from the recorded one where the benchmark's file says so.
        let mut request = entry.request.clone();
        request.url = request.url.replace("1741082404", "1741082405");
        let began = Instant::now();
        let answer = player.answer(&request, &known).map_err(|miss| miss.to_string())?;
        match_ms.push(began.elapsed().as_secs_f64() * 1e3);
        if player.entry(&answer) != entry {
            return Err(format!("{} got another entry's answer", request.url).into());
        }
    }
    println!("{}", json!({ "entries": recording.entries().len(), "load_ms": load_ms, "match_ms": match_ms }));
    Ok(())
}
