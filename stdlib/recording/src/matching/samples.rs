//! The recorded replies that show what shape a reply to a request has.

use truetap_driver::{Reply, Request};

use super::fields::{Field, Fields, PATH};
use super::shapes::{is_token, is_uuid};
use crate::Recording;
use crate::swaps::Swaps;

/// These choose what a single address is asked for.
const OPERATION_KEYS: [&str; 6] = ["operationName", "method", "action", "op", "fields", "sha256Hash"];

fn is_id(part: &str) -> bool {
    let digits = part.bytes().filter(u8::is_ascii_digit).count();
    digits > 0 && (digits == part.len() || is_uuid(part) || (is_token(part) && digits > 2))
}

fn operation(fields: &Fields) -> Vec<&Field> {
    let is_graphql = |field: &Field| field.key() == "query" && field.value.contains('{');
    let is_outermost = |field: &Field| field.name.matches('.').count() <= 1 || field.key() == "sha256Hash";
    fields
        .telling
        .iter()
        .filter(|it| is_graphql(it) || (OPERATION_KEYS.contains(&it.key()) && is_outermost(it)))
        .collect()
}

fn has_same_path(one: &Fields, other: &Fields) -> bool {
    let [one, other] =
        [one, other].map(|it| it.telling.iter().filter(|it| it.name.starts_with(PATH)).collect::<Vec<_>>());
    one.len() == other.len()
        && one.iter().zip(other).all(|(a, b)| a.value == b.value || (is_id(&a.value) && is_id(&b.value)))
}

impl Recording {
    /// Those with this status, to the same method, path and operation. Ids and other values may differ.
    pub fn replies_like(&self, request: &Request, status: u16, origin: Option<&str>) -> Vec<&Reply> {
        let mut request = request.clone();
        Swaps::between(self, origin).to_recorded.apply_to_text(&mut request.url);
        let today = Fields::of(&request);
        let possible = self.entries().iter().filter(|entry| entry.request.method == request.method);
        let alike = possible.filter_map(|entry| {
            let reply = entry.reply().filter(|reply| reply.status == status)?;
            let recorded = Fields::of(&entry.request);
            let is_alike = has_same_path(&recorded, &today) && operation(&recorded) == operation(&today);
            is_alike.then_some((recorded.origin == today.origin, reply))
        });
        // Another tool's recording is of one environment, and the mock may run in another.
        let (of_this_origin, of_others): (Vec<_>, Vec<_>) = alike.partition(|(is_same, _)| *is_same);
        let knows_origin = || self.entries().iter().any(|it| it.request.url.starts_with(&format!("{}/", today.origin)));
        let chosen = if knows_origin() { of_this_origin } else { of_others };
        chosen.into_iter().map(|(_, reply)| reply).collect()
    }
}
