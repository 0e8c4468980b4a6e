//! Requests as JSON, and JSON subsets.

use serde_json::{Map, Number, Value, json};
use truetap_driver::Request;
use url::Url;

/// Whether `actual` has all that `subset` has. Objects may have more keys, at any depth; lists must have the
/// same length and order.
pub fn json_contains(actual: &Value, subset: &Value) -> bool {
    match (actual, subset) {
        (Value::Object(actual), Value::Object(subset)) => {
            subset.iter().all(|(key, wanted)| actual.get(key).is_some_and(|found| json_contains(found, wanted)))
        }
        (Value::Array(actual), Value::Array(subset)) => {
            actual.len() == subset.len()
                && actual.iter().zip(subset).all(|(found, wanted)| json_contains(found, wanted))
        }
        (Value::Number(actual), Value::Number(wanted)) => same_number(actual, wanted),
        _ => actual == subset,
    }
}

/// Integers compare exactly, because long ids differ where floats can't tell.
fn same_number(one: &Number, other: &Number) -> bool {
    match (one.as_i128(), other.as_i128()) {
        (Some(one), Some(other)) => one == other,
        _ => one.as_f64() == other.as_f64(),
    }
}

/// The map that a mock's closure takes. A repeated query key gives its first value; repeated headers are joined.
pub fn request_json(request: &Request) -> Value {
    let url = Url::parse(&request.url).ok();
    let mut query = Map::new();
    for (key, value) in url.iter().flat_map(Url::query_pairs) {
        query.entry(key).or_insert(value.into());
    }
    let mut headers = Map::new();
    for (name, value) in &request.headers {
        let name = name.to_ascii_lowercase();
        let separator = if name == "cookie" { "; " } else { ", " };
        let earlier = headers.get(&name).and_then(Value::as_str);
        let joined = earlier.map_or_else(|| value.clone(), |earlier| format!("{earlier}{separator}{value}"));
        headers.insert(name, joined.into());
    }
    json!({
        "method": request.method,
        "url": request.url,
        "path": url.as_ref().map_or("", Url::path),
        "query": query,
        "headers": headers,
        "body": String::from_utf8_lossy(&request.body),
        "json": parse_body(&request.body),
    })
}

/// Browsers skip a byte order mark before JSON, so this does too.
pub fn parse_body(body: &[u8]) -> Option<Value> {
    serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)).ok()
}
