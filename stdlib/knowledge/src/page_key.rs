//! One name for all the addresses of a page.

/// Any shorter, and it may be a word or a model's name.
const SHORTEST_HEX_ID: usize = 12;

/// The path with `*` for each record id, and without its query, anchor or last slash.
pub fn page_key(path: &str) -> String {
    let folded = |segment: &str| {
        let (stem, extension) = segment.split_once('.').unwrap_or((segment, ""));
        match is_id(stem) && extension.chars().all(|it| it.is_ascii_alphabetic()) {
            true => format!("*{}", &segment[stem.len()..]),
            false => segment.to_owned(),
        }
    };
    bare_path(path).split('/').map(folded).collect::<Vec<_>>().join("/")
}

/// A fragment stays only where it is a route, as in `/#/cart`.
pub(crate) fn bare_path(address: &str) -> String {
    let without_query = |part: &str| part.split(['?', '#']).next().unwrap_or_default().to_owned();
    let mut path = without_query(address);
    if let Some((_, fragment)) = address.split_once('#')
        && let Some(route) = fragment.trim_start_matches('!').strip_prefix('/').map(without_query)
        && !route.trim_end_matches('/').is_empty()
    {
        path = format!("{path}#/{route}");
    }
    match path.trim_end_matches('/') {
        "" => "/".to_owned(),
        path => path.to_owned(),
    }
}

fn is_id(text: &str) -> bool {
    let is_hex = |part: &str| part.bytes().all(|it| it.is_ascii_hexdigit());
    let is_number = !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    let is_uuid = text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.split('-').all(is_hex);
    is_number || is_uuid || (text.len() >= SHORTEST_HEX_ID && is_hex(text))
}
