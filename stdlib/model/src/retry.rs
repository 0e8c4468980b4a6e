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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_up_to_a_limit() {
        for (retries_made, longest) in [(0, 0.5), (1, 1.0), (4, 8.0), (u32::MAX, 8.0)] {
            assert!((longest * 0.75..=longest).contains(&pause(retries_made, None).unwrap().as_secs_f64()));
        }
        assert_eq!(pause(0, Some(LONGEST_ASKED_PAUSE)), Some(LONGEST_ASKED_PAUSE));
    }

    #[test]
    fn each_form_of_retry_after_is_read() {
        for (name, value, milliseconds) in [
            ("retry-after-ms", "250", Some(250)),
            ("retry-after", "1.5", Some(1500)),
            ("retry-after", "Thu, 01 Jan 1970 00:00:30 GMT", Some(30_000)),
            ("retry-after", "-1", None),
            ("retry-after", "NaN", None),
            ("retry-after", "soon", None),
        ] {
            let headers = HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]);
            assert_eq!(asked_pause(&headers, SystemTime::UNIX_EPOCH), milliseconds.map(Duration::from_millis));
        }
    }
}
