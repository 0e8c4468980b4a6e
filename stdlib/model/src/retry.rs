//! How long to wait before another attempt.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_OWN_PAUSE: Duration = Duration::from_secs(8);
const LONGEST_ASKED_PAUSE: Duration = Duration::from_secs(120);

/// None if the server asks for more patience than a test has.
pub(crate) fn pause(retries_made: u32, asked: Option<Duration>) -> Option<Duration> {
    match asked {
        Some(asked) => (asked <= LONGEST_ASKED_PAUSE).then_some(asked),
        None => {
            let pause = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(retries_made)).min(LONGEST_OWN_PAUSE);
            // Cases that failed together shouldn't come back together.
            Some(pause.mul_f64(1.0 - fastrand::f64() / 4.0))
        }
    }
}

pub(crate) fn asked_pause(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let number = |name: &str| header(name)?.parse::<f64>().ok().filter(|number| *number >= 0.0);
    match number("retry-after-ms").map(|milliseconds| milliseconds / 1000.0).or_else(|| number("retry-after")) {
        Some(seconds) => Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        None => httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(now).ok(),
    }
}
