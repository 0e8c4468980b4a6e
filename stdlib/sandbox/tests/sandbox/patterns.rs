use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use truetap_sandbox::{RequestPattern, address_matches};
use url::Url;

use crate::request;

fn matches(pattern: &str, path: &str) -> bool {
    RequestPattern::parse(pattern).unwrap().matches("GET", &request("GET", path).url)
}

#[test]
fn the_method_is_optional_and_in_any_case() {
    assert!(matches("/cart", "/cart") && matches("get /cart", "/cart") && matches("* /cart", "/cart"));
    assert!(!matches("POST /cart", "/cart"));
    assert_eq!(RequestPattern::parse("  post   /cart* ").unwrap().to_string(), "POST /cart*");
}

#[test]
fn a_path_matches_whole() {
    assert!(!matches("/cart", "/cart/lines") && !matches("/cart", "/api/cart") && !matches("/cart", "/Cart"));
    assert!(matches("/cart*", "/cart/lines/7"));
}

#[test]
fn the_query_counts_only_when_the_pattern_has_one() {
    assert!(matches("/cart", "/cart?page=2") && matches("/cart?*page=2*", "/cart?size=9&page=2"));
    assert!(!matches("/cart?page=2", "/cart?page=20") && !matches("/cart?*", "/cart"));
    assert!(!matches("*/cart", "/login?next=/cart"));
}

#[test]
fn other_patterns_match_the_whole_url() {
    assert!(matches("*/cart", "/cart") && matches("http*://*.test/cart", "/cart") && matches("https://shop*", "/cart"));
    assert!(matches("HTTPS://Shop.test:443/cart", "/cart") && matches("https://shop.test", "/"));
    assert!(!matches("https://shop.test", "/cart") && !matches("http://shop.test/cart", "/cart"));
    assert!(address_matches("https://bücher.test/*", "https://xn--bcher-kva.test/neu"));
}

#[test]
fn plain_characters_match_their_escapes() {
    assert!(matches("GET /商品/blue mug", "/%E5%95%86%e5%93%81/blue%20mug") && matches("/caf%C3%A9", "/café"));
    assert!(matches("/find?q=blue mug", "/find?q=blue+mug") && matches("/find?q=blue mug", "/find?q=blue%20mug"));
    assert!(matches("/in?as=a+b@c.test&next=/cart", "/in?as=a%2Bb%40c.test&next=%2Fcart"));
}

#[test]
fn an_escape_is_not_the_syntax_that_it_hides() {
    assert!(!matches("/a/b", "/a%2Fb") && matches("/a%2fb", "/a%2Fb"));
    assert!(!matches("/find?a=1&b=2", "/find?a=1%26b=2"));
    assert!(matches("/a%2A", "/a*") && !matches("/a%2A", "/ab"));
    assert!(matches("/%ff", "/%FF") && !matches("/%FE", "/%FF"));
}

#[test]
fn a_pattern_that_cannot_match_is_refused() {
    for pattern in ["", "GET", "GET api/items", "api/*", "shop.test/*", "localhost:3000/api", "/cart#top"] {
        let message = RequestPattern::parse(pattern).unwrap_err().to_string();
        assert!(message.starts_with(&format!("the request pattern {pattern:?}")), "{message}");
    }
}

#[test]
fn the_nearest_request_is_the_one_probably_meant() {
    let sent = [
        request("GET", "/site.css"),
        request("POST", "/api/products/7"),
        request("GET", "/api/products/7"),
        request("GET", "/api/v2/basket?page=1"),
    ];
    let nearest = |pattern| RequestPattern::parse(pattern).unwrap().nearest(&sent);
    assert_eq!(nearest("GET /api/product/7"), Some(&sent[2]));
    assert_eq!(nearest("POST */product/*"), Some(&sent[1]));
    assert_eq!(nearest("PUT /basket"), Some(&sent[3]));
    assert_eq!(nearest("/api/v2/basket?page=2"), Some(&sent[3]));
    assert_eq!(nearest("GET /newsletter"), None);
}

#[test]
fn an_address_counts_only_the_parts_that_the_pattern_has() {
    let url = "https://shop.test/list.html?from=home#/done?sort=new";
    for pattern in ["/list.html", "/list*?from=home", "/list.html#/done", "#/done?sort=*", "?from=*", "*/list.html"] {
        assert!(address_matches(pattern, url), "{pattern}");
    }
    for pattern in ["", "/list", "/list.html?from=cart", "/list.html#/open", "/list.html#/done?sort=old", "*home"] {
        assert!(!address_matches(pattern, url), "{pattern}");
    }
    assert!(address_matches("about:blank", "about:blank"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_typed_matches_what_a_browser_sends(segment in "[a-z é商\"<{|]{1,8}", value in "[a-z é商@/+=?]{0,8}x") {
        let mut url = Url::parse("https://shop.test").unwrap();
        url.path_segments_mut().unwrap().push(&segment);
        url.query_pairs_mut().append_pair("q", &value);
        let pattern = RequestPattern::parse(&format!("/{segment}?q={value}")).unwrap();
        prop_assert!(pattern.matches("GET", url.as_str()));
    }

    #[test]
    fn a_pattern_survives_being_shown(text in "(get |)(/|\\*|http://|)[a:/*?%2Fé ]{0,10}") {
        if let Ok(pattern) = RequestPattern::parse(&text) {
            prop_assert_eq!(RequestPattern::parse(&pattern.to_string()), Ok(pattern));
        }
    }
}
