//! A region. Keys that Truetap has no use for are the team's own.

use std::sync::Arc;

use serde_json::{Map, Value};
use truetap_driver::Geolocation;
use truetap_locate::Glossary;

use crate::arguments::{Options, Parsed, text_pairs, within};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Region {
    pub name: String,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    pub geolocation: Option<Geolocation>,
    pub headers: Vec<(String, String)>,
    pub cookies: Vec<(String, String)>,
    pub words: Arc<Glossary>,
}

fn locale(written: String) -> Parsed<String> {
    let locale = written.trim().replace('_', "-");
    let mut parts = locale.split('-');
    let is_language = |part: &str| (2..=3).contains(&part.len()) && part.chars().all(|it| it.is_ascii_alphabetic());
    let is_subtag = |part: &str| (1..=8).contains(&part.len()) && part.chars().all(|it| it.is_ascii_alphanumeric());
    let is_sound = parts.next().is_some_and(is_language) && parts.all(is_subtag);
    if is_sound { Ok(locale) } else { Err(format!("{written:?} is not a locale; write it as \"ja-JP\"")) }
}

/// A browser would ignore an unknown zone without a word.
fn timezone(written: String) -> Parsed<String> {
    let zone = jiff::tz::TimeZoneDatabase::bundled().get(written.trim()).ok();
    let name = zone.as_ref().and_then(|zone| zone.iana_name()).map(str::to_owned);
    name.ok_or_else(|| format!("{written:?} is not a time zone; write it as \"Asia/Tokyo\""))
}

fn geolocation(written: Value) -> Parsed<Geolocation> {
    let named = |keys: &[&str]| keys.iter().find_map(|key| written.get(key));
    let (latitude, longitude) = match written.as_array().map(Vec::as_slice) {
        Some([latitude, longitude]) => (Some(latitude), Some(longitude)),
        _ => (named(&["latitude", "lat"]), named(&["longitude", "lon", "lng"])),
    };
    let (Some(latitude), Some(longitude)) = (latitude.and_then(Value::as_f64), longitude.and_then(Value::as_f64))
    else {
        return Err("`geolocation` is [latitude, longitude], in degrees".to_owned());
    };
    Ok(Geolocation {
        latitude: within(latitude, "the latitude", -90.0, 90.0)?,
        longitude: within(longitude, "the longitude", -180.0, 180.0)?,
    })
}

fn headers(given: Option<Map<String, Value>>) -> Parsed<Vec<(String, String)>> {
    let headers = text_pairs(given)?;
    for (name, value) in &headers {
        http::HeaderName::try_from(name).map_err(|_| format!("{name:?} can't be a header's name"))?;
        http::HeaderValue::try_from(value).map_err(|_| format!("the header {name} has a control character in it"))?;
    }
    Ok(headers)
}

fn cookies(given: Option<Map<String, Value>>) -> Parsed<Vec<(String, String)>> {
    let cookies = text_pairs(given)?;
    let would_split = |it: char| it == ';' || it.is_control();
    match cookies
        .iter()
        .find(|(name, value)| name.contains(would_split) || name.contains('=') || value.contains(would_split))
    {
        Some((name, _)) => Err(format!("the cookie {name:?} can't hold a semicolon or a control character")),
        None => Ok(cookies),
    }
}

impl Region {
    pub(crate) const KEYS: [&str; 6] = ["locale", "timezone", "geolocation", "headers", "cookies", "words"];

    pub(crate) fn parse(name: &str, details: Map<String, Value>) -> Parsed<Region> {
        // Baselines are kept in a folder of this name.
        if !name.chars().all(|it| it.is_alphanumeric() || "-_ ".contains(it)) {
            return Err("a region's name may have only letters, digits, spaces, dashes and underscores".to_owned());
        }
        let mut keys = Options::new(details);
        Ok(Region {
            name: name.to_owned(),
            locale: keys.take("locale")?.map(locale).transpose()?,
            timezone: keys.take("timezone")?.map(timezone).transpose()?,
            geolocation: keys.take("geolocation")?.map(geolocation).transpose()?,
            headers: headers(keys.take("headers")?)?,
            cookies: cookies(keys.take("cookies")?)?,
            words: Arc::new(Glossary::new(text_pairs(keys.take("words")?)?)?),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(details: Value) -> Parsed<Region> {
        Region::parse("JP", details.as_object().unwrap().clone())
    }

    #[test]
    fn settings_are_taken_as_people_spell_them() {
        let region =
            parse(json!({ "locale": "ja_JP", "timezone": "asia/tokyo", "geolocation": { "lat": 35, "lng": 139.5 } }));
        let Region { locale, timezone, geolocation, .. } = region.unwrap();
        assert_eq!((locale.as_deref(), timezone.as_deref()), (Some("ja-JP"), Some("Asia/Tokyo")));
        assert_eq!(geolocation, Some(Geolocation { latitude: 35.0, longitude: 139.5 }));
    }

    #[test]
    fn what_a_browser_would_ignore_is_refused() {
        let mistakes = [
            (json!({ "locale": "Japanese" }), "not a locale"),
            (json!({ "timezone": "Tokyo" }), "not a time zone"),
            (json!({ "geolocation": [139.5, 35] }), "the latitude must be"),
            (json!({ "headers": { "X-A": "b\r\nX-C: d" } }), "control character"),
            (json!({ "cookies": { "a": "b; Domain=elsewhere" } }), "semicolon"),
        ];
        for (details, expected) in mistakes {
            assert!(parse(details).unwrap_err().contains(expected), "{expected}");
        }
    }
}
