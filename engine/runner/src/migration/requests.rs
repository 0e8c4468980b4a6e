//! How the requests of one step differ between two sites.

use std::collections::BTreeMap;

use serde_json::Value;
use truetap_steps::Sent;
use truetap_types::shortened;

/// Fields whose names end in these differ between any two visits.
const FLEETING: [&str; 5] = ["csrf", "xsrf", "token", "nonce", "timestamp"];
const MOST_FIELDS_TOLD: usize = 5;

fn flatten(name: String, value: &Value, fields: &mut BTreeMap<String, String>) {
    let inner = |key: &dyn std::fmt::Display| if name.is_empty() { key.to_string() } else { format!("{name}.{key}") };
    match value {
        Value::Object(map) => map.iter().for_each(|(key, value)| flatten(inner(key), value, fields)),
        Value::Array(list) => list.iter().enumerate().for_each(|(index, value)| flatten(inner(&index), value, fields)),
        value => drop(fields.insert(name, value.to_string())),
    }
}

/// What it sends in its query and its body, whatever the order.
fn fields_of(sent: &Sent) -> BTreeMap<String, String> {
    let mut fields = BTreeMap::new();
    let json = serde_json::from_str::<Value>(&sent.body).ok();
    json.iter().for_each(|json| flatten(String::new(), json, &mut fields));
    // A body in parts has a boundary of its own each time.
    let form = if json.is_none() && !sent.body.starts_with("--") { sent.body.as_str() } else { "" };
    for (name, value) in
        [sent.query.as_str(), form].into_iter().flat_map(|text| url::form_urlencoded::parse(text.as_bytes()))
    {
        let known: &mut String = fields.entry(name.into_owned()).or_default();
        *known = format!("{known}{}{value:?}", if known.is_empty() { "" } else { ", " });
    }
    fields.retain(|name, _| name != "_" && !FLEETING.iter().any(|word| name.to_lowercase().ends_with(word)));
    fields
}

fn contrast(then: &Sent, now: &Sent) -> Option<String> {
    let (old, new) = (fields_of(then), fields_of(now));
    let names = old.keys().chain(new.keys().filter(|name| !old.contains_key(*name)));
    let said = |value: Option<&String>| value.map_or("nothing".to_owned(), |value| shortened(value, 60));
    let fields = names.filter(|name| old.get(*name) != new.get(*name)).take(MOST_FIELDS_TOLD);
    let fields = fields
        .map(|name| format!("{} is {}, and was {}", shortened(name, 60), said(new.get(name)), said(old.get(name))));
    let statuses = now.status.zip(then.status).filter(|(now, then)| now != then);
    let told: Vec<String> =
        statuses.map(|(now, then)| format!("the status is {now}, and was {then}")).into_iter().chain(fields).collect();
    (!told.is_empty()).then(|| format!("{} {}: {}", now.method, now.path, told.join("; ")))
}

pub(super) fn differences(mut old: Vec<&Sent>, mut new: Vec<&Sent>) -> Vec<String> {
    let sent_by = [old.clone(), new.clone()];
    let mut take = |now: &Sent, is_exact: bool| {
        let is_it = |then: &&Sent| {
            (&then.method, &then.path) == (&now.method, &now.path) && (!is_exact || contrast(then, now).is_none())
        };
        old.iter().position(is_it).map(|place| old.remove(place))
    };
    new.retain(|now| take(now, true).is_none());
    let only = |sent: &Sent, site: &str| {
        let is_it = |it: &&&Sent| (&it.method, &it.path) == (&sent.method, &sent.path);
        match sent_by.each_ref().map(|all| all.iter().filter(is_it).count()) {
            [0, _] | [_, 0] => format!("{} {}: only the {site} site sent it", sent.method, sent.path),
            [then, now] => format!("{} {}: the new site sent {now}, and the old {then}", sent.method, sent.path),
        }
    };
    let mut told: Vec<String> = new
        .into_iter()
        .filter_map(|now| take(now, false).map_or(Some(only(now, "new")), |then| contrast(then, now)))
        .collect();
    told.extend(old.into_iter().map(|then| only(then, "old")));
    told.dedup();
    told
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(path: &str, query: &str, body: &str, status: u16) -> Sent {
        Sent {
            step: 0,
            method: "POST".into(),
            path: path.into(),
            query: query.into(),
            body: body.into(),
            status: Some(status),
        }
    }

    #[test]
    fn order_and_tokens_make_no_difference() {
        let old = [sent("/a", "x=1&y=2", r#"{"id":1,"csrf":"a"}"#, 200), sent("/b", "", "q=tea", 200)];
        let new = [sent("/b", "", "q=tea", 200), sent("/a", "y=2&x=1", r#"{"csrf":"b", "id":1}"#, 200)];
        assert_eq!(differences(old.iter().collect(), new.iter().collect()), Vec::<String>::new());
    }

    #[test]
    fn a_request_that_is_sent_twice_is_counted() {
        let pay = sent("/pay", "", "", 200);
        assert_eq!(differences(vec![&pay], vec![&pay, &pay]), ["POST /pay: the new site sent 2, and the old 1"]);
    }

    #[test]
    fn each_field_status_and_lone_request_is_named() {
        let old = [sent("/cart", "", r#"{"lines":[{"qty":2}]}"#, 200), sent("/log", "", "", 200)];
        let new = [sent("/cart", "v=2", r#"{"lines":[{"qty":"2"}]}"#, 400), sent("/ads", "", "", 200)];
        let expected = [
            r#"POST /cart: the status is 400, and was 200; lines.0.qty is "2", and was 2; v is "2", and was nothing"#,
            "POST /ads: only the new site sent it",
            "POST /log: only the old site sent it",
        ];
        assert_eq!(differences(old.iter().collect(), new.iter().collect()), expected);
    }
}
