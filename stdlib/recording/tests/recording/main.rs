//! Recordings, with no browser.

mod conversations;
mod files;
mod matching;
mod order;
mod privacy;
mod serving;

use std::sync::Arc;

use truetap_driver::{Reply, Request};
use truetap_recording::{Entry, Known, Making, Outcome, Player, Recording, Staging};

/// 2025-03-04T10:00:04.500Z.
const THEN_MS: i64 = 1_741_082_404_500;

/// From `POST /cart {"sku":1}`. A body is JSON, multipart or a form, by its looks.
fn request(line: &str) -> Request {
    let [method, address, body] = line.splitn(3, ' ').chain([""; 2]).take(3).collect::<Vec<_>>()[..] else {
        unreachable!()
    };
    let kind = match body.bytes().next() {
        Some(b'{' | b'[') => "application/json",
        Some(b'-') => "multipart/form-data; boundary=x",
        _ => "application/x-www-form-urlencoded",
    };
    let url = if address.starts_with('/') { format!("http://shop.test{address}") } else { address.to_owned() };
    let headers = vec![("Content-Type".to_owned(), kind.to_owned())];
    Request { method: method.to_owned(), url, headers, body: body.into(), resource: "fetch".to_owned() }
}

fn reply(body: &str, headers: &[(&str, &str)]) -> Reply {
    let headers = headers.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    Reply { status: 200, headers, body: body.into() }
}

/// One after the other, each a request and its reply's body.
fn entries(exchanges: &[(&str, &str)]) -> Vec<Entry> {
    let entry = |(turn, (line, body)): (i64, &(&str, &str))| Entry {
        request: request(line),
        outcome: Outcome::Replied(reply(body, &[])),
        started_ms: THEN_MS + turn * 100,
        ended_ms: THEN_MS + turn * 100 + 20,
        ..Entry::default()
    };
    (0..).zip(exchanges).map(entry).collect()
}

fn player_of(entries: Vec<Entry>, making: Option<Making>) -> Player {
    Player::new(Arc::new(Recording::new(entries, making)), Staging { is_whole: true, ..Staging::default() })
}

fn player(exchanges: &[(&str, &str)]) -> Player {
    player_of(entries(exchanges), None)
}

/// The reply's body, or the miss.
fn ask_knowing(player: &mut Player, line: &str, known: &Known) -> Result<String, String> {
    let request = request(line);
    let answer = player.answer(&request, known).map_err(|miss| miss.to_string())?;
    Ok(String::from_utf8(player.reply(&answer, &request, known).unwrap().body).unwrap())
}

fn ask(player: &mut Player, line: &str) -> Result<String, String> {
    ask_knowing(player, line, &Known::default())
}

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(5);
    proptest::test_runner::Config { rng_seed, cases: 64, failure_persistence: None, ..Default::default() }
}
