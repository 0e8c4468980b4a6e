use truetap_driver::{Request, header};
use truetap_sandbox::{Matched, RequestPattern, Rules};

use crate::{headers, request};

fn rules(list: &[(&'static str, Option<u32>)]) -> Rules<&'static str> {
    let mut rules = Rules::default();
    for &(pattern, times) in list {
        rules.add(RequestPattern::parse(pattern).unwrap(), times, pattern);
    }
    rules
}

fn preflight(method: &str) -> Request {
    let asked = [
        ("Origin", "https://app.test"),
        ("Access-Control-Request-Method", method),
        ("Access-Control-Request-Headers", "authorization,x-tag"),
    ];
    Request { headers: headers(&asked), ..request("OPTIONS", "/cart") }
}

#[test]
fn the_newest_rule_wins_until_its_times_are_spent() {
    let mut rules = rules(&[("/c*", None), ("/cart", Some(2)), ("/other", None)]);
    for winner in ["/cart", "/cart", "/c*"] {
        assert_eq!(rules.route(&request("GET", "/cart")), Matched::Rule(&winner));
    }
    assert_eq!(rules.route(&request("GET", "/")), Matched::None);
    assert_eq!(rules.iter().map(|rule| rule.hits).collect::<Vec<_>>(), [1, 2, 0]);
}

#[test]
fn a_preflight_is_allowed_and_is_no_hit() {
    let mut rules = rules(&[("/cart", Some(1))]);
    let Matched::Preflight(reply) = rules.route(&preflight("PUT")) else { panic!("not answered") };
    assert_eq!(reply.status, 204);
    for (name, value) in [
        ("origin", "https://app.test"),
        ("credentials", "true"),
        ("methods", "PUT"),
        ("headers", "authorization,x-tag"),
    ] {
        assert_eq!(header(&reply.headers, &format!("access-control-allow-{name}")), Some(value));
    }
    assert_eq!(rules.route(&request("PUT", "/cart")), Matched::Rule(&"/cart"));
    assert_eq!(rules.route(&preflight("PUT")), Matched::None, "the rule is spent");
}

#[test]
fn a_preflight_for_an_unmocked_request_is_left_alone() {
    let mut rules = rules(&[("POST /cart", None), ("OPTIONS /cart", None)]);
    assert_eq!(rules.route(&preflight("PUT")), Matched::None);
    assert_eq!(rules.route(&request("OPTIONS", "/cart")), Matched::Rule(&"OPTIONS /cart"));
}
