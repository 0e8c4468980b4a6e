use serde_json::json;
use truetap_contract::OpenApi;

use crate::{load, response};

/// A response that can be told from others by its name.
fn named(name: &str) -> String {
    response(&format!("{{const: '{name}'}}"))
}

fn get(name: &str) -> String {
    format!("get: {{responses: {{200: {}}}}}", named(name))
}

/// The name of the response that applies, or `-`.
fn chosen(api: &OpenApi, method: &str, url: &str, status: u16) -> String {
    api.check(method, url, status, &json!(0))
        .map_or("-".into(), |said| said[0].problem.split('"').nth(1).unwrap().into())
}

#[test]
fn the_most_literal_path_is_meant() {
    let paths = ["/", "/pets", "/pets/", "/pets/{id}", "/pets/mine", "/pets/{id}.json", "/{a}/{b}-{c}", "/café au"];
    let items = paths.map(|path| format!("'{path}': {{{}}}", get(path))).join(", ");
    let api = load(&format!("{{openapi: 3.0.3, paths: {{x-note: 1, {items}}}}}")).unwrap();
    for (url, expected) in [
        ("http://shop.test", "/"),
        ("http://shop.test:8080/pets?next=/pets/1#top", "/pets"),
        ("/pets/", "/pets/"),
        ("/pets/7", "/pets/{id}"),
        ("/pets/7/", "/pets/{id}"),
        ("/pets/a%2Fb", "/pets/{id}"),
        ("/pets/.json", "/pets/{id}"),
        ("/pets/mine", "/pets/mine"),
        ("/pets/7.json", "/pets/{id}.json"),
        ("/x/1-2", "/{a}/{b}-{c}"),
        ("/caf%C3%A9%20au", "/café au"),
        ("/x/1-", "-"),
        ("/pets/7/toys", "-"),
        ("/Pets", "-"),
    ] {
        assert_eq!(chosen(&api, "get", url, 200), expected, "{url}");
    }
    assert_eq!(chosen(&api, "POST", "/pets", 200), "-");
}

#[test]
fn a_servers_path_counts_and_its_host_does_not() {
    for (server, good, bad) in [
        ("url: 'https://api.shop.test/v1/'", "/v1/pets", "/pets"),
        ("url: /", "/pets", "/v1/pets"),
        ("url: ./v1", "/v1/pets", "/pets"),
        ("url: api.shop.test/v1", "/v1/pets", "/pets"),
        ("url: '{scheme}://{host}:{port}/v1'", "/v1/pets", "/v2/pets"),
        ("url: '/{v}', variables: {v: {default: v1, enum: [v1, v2]}}", "/v2/pets", "/v3/pets"),
        ("url: '/v{n}', variables: {n: {default: 1}}", "/v9/pets", "/9/pets"),
        ("url: 'https://shop.test{base}', variables: {base: {default: /a/b}}", "/a/b/pets", "/pets"),
        ("url: '{root}/v1', variables: {root: {default: 'http://localhost:80'}}", "/v1/pets", "/pets"),
    ] {
        let api = load(&format!("{{openapi: 3.0.3, servers: [{{{server}}}], paths: {{/pets: {{{}}}}}}}", get("a")));
        let found = [good, bad].map(|path| chosen(api.as_ref().unwrap(), "GET", &format!("http://a.test{path}"), 200));
        assert_eq!(found, ["a", "-"], "{server}");
    }
}

#[test]
fn the_nearest_servers_apply() {
    let (a, b) = (get("a"), named("b"));
    let item = format!("servers: [{{url: /item}}], {a}, put: {{servers: [{{url: /own}}], responses: {{200: {b}}}}}");
    let api = load(&format!("{{openapi: 3.0.3, servers: [{{url: /root}}], paths: {{/x: {{{item}}}}}}}")).unwrap();
    let requests = [("GET", "/root/x"), ("GET", "/item/x"), ("PUT", "/item/x"), ("PUT", "/own/x")];
    assert_eq!(requests.map(|(method, url)| chosen(&api, method, url, 200)), ["-", "a", "-", "b"]);
}

fn with_responses(responses: &str) -> OpenApi {
    load(&format!("{{openapi: 3.0.3, paths: {{/: {{get: {{responses: {{{responses}}}}}}}}}}}")).unwrap()
}

#[test]
fn a_status_falls_back_on_its_range_and_then_the_default() {
    let [exact, range, default] = ["exact", "range", "default"].map(named);
    let api = with_responses(&format!("200: {exact}, 204: {{}}, 2XX: {range}, default: {default}, x-note: 1"));
    assert_eq!([200, 201, 204, 500].map(|status| chosen(&api, "GET", "/", status)), ["exact", "range", "-", "default"]);
    assert_eq!(chosen(&with_responses(&format!("200: {exact}")), "GET", "/", 500), "-");
}

#[test]
fn only_json_media_types_give_a_shape() {
    for (content, expected) in [
        ("'Application/JSON; charset=utf-8': {schema: {const: a}}", "a"),
        ("application/problem+json: {schema: {const: a}}, '*/*': {}", "a"),
        ("'*/*': {schema: {const: a}}", "a"),
        ("'*/*': {schema: {type: string, format: binary}}", "-"),
        ("text/html: {schema: {const: a}}", "-"),
        ("application/json: {}, text/json: {schema: {const: a}}", "-"),
    ] {
        let api = with_responses(&format!("200: {{content: {{{content}}}}}"));
        assert_eq!(chosen(&api, "GET", "/", 200), expected, "{content}");
    }
    let api = with_responses("200: {content: {a/json: {schema: {const: 1}}, b/json: {schema: {const: 2}}}}");
    assert_eq!([1, 2, 3].map(|reply| api.check("GET", "/", 200, &json!(reply)).unwrap().len()), [0, 0, 1]);
}
