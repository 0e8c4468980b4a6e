//! The base paths of `servers`. Hosts are dropped, since tests seldom run on the ones that a contract names.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::template::{Template, without_origin};
use crate::error::ContractError;
use crate::files::Node;
use crate::limits::MAX_SERVER_URLS;

/// Bounds the work of spelling out a server's variables.
const MAX_URL_BYTES: usize = 2_000;

/// None if there are no servers, and so those of the level above apply.
pub(super) fn bases(servers: Option<Node>) -> Result<Option<Arc<[Template]>>, ContractError> {
    let mut paths = BTreeSet::new();
    for server in servers.filter(|list| !list.value.is_null()).map_or(Ok(Vec::new()), Node::items)? {
        paths.extend(urls(server)?.iter().flat_map(|url| base_paths(url)));
    }
    Ok((!paths.is_empty()).then(|| paths.iter().map(|path| Template::new(path)).collect()))
}

/// The server's URL with each choice of variables, the defaults first.
fn urls(server: Node) -> Result<Vec<String>, ContractError> {
    let url = server.needs("url")?;
    let (mut urls, mut rest) = (vec![String::new()], url.text()?);
    while let Some((before, (name, after))) =
        rest.split_once('{').and_then(|(before, inner)| Some((before, inner.split_once('}')?)))
    {
        let mut values = values(name, &server.value["variables"][name]);
        let start = format!("{}{before}", urls[0]);
        let is_in_origin = after.starts_with("://") || (start.contains("//") && without_origin(&start).is_empty());
        if is_in_origin && !values.iter().any(|value| value.contains('/')) {
            values.truncate(1);
        }
        let longest =
            urls.iter().map(String::len).max().unwrap_or(0) + values.iter().map(String::len).max().unwrap_or(0);
        if longest + before.len() + after.len() > MAX_URL_BYTES {
            return Err(url.must_be("a shorter URL"));
        }
        let spelled = values.iter().flat_map(|value| urls.iter().map(move |url| format!("{url}{before}{value}")));
        (urls, rest) = (spelled.take(MAX_SERVER_URLS).collect(), after);
    }
    Ok(urls.into_iter().map(|url| url + rest).collect())
}

/// A variable without an `enum` may have any value, so it also stays as a parameter.
fn values(name: &str, variable: &Value) -> Vec<String> {
    let listed = variable["enum"].as_array();
    let given = [&variable["default"]].into_iter().chain(listed.into_iter().flatten());
    let mut values: Vec<String> = given
        .filter_map(|value| value.as_str().map(Into::into).or_else(|| value.as_number().map(ToString::to_string)))
        .collect();
    values.dedup();
    if values.is_empty() || (listed.is_none() && !values[0].contains('/') && !values[0].is_empty()) {
        values.push(format!("{{{name}}}"));
    }
    values
}

/// A relative URL is taken from the root, since a file has no URL of its own.
fn base_paths(url: &str) -> Vec<String> {
    let path = without_origin(url);
    let segments: Vec<_> = path.split('/').filter(|segment| !["", ".", ".."].contains(segment)).collect();
    let mut paths = vec![segments.join("/")];
    // `api.shop.test/v1` is relative by the rules, but meant as a host.
    let is_like_host = |first: &&str| first.contains(['.', ':', '{']) || *first == "localhost";
    if !path.starts_with(['/', '.']) && segments.first().is_some_and(is_like_host) {
        paths.push(segments[1..].join("/"));
    }
    paths
}
