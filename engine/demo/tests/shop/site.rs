use std::io::ErrorKind;

use reqwest::Method;
use serde_json::json;
use truetap_demo::Shop;

use crate::client::Visitor;

#[tokio::test]
async fn a_port_in_use_is_an_error() {
    let shop = Shop::start(0).await.unwrap();
    let port = shop.url().strip_prefix("http://127.0.0.1:").unwrap().parse().unwrap();
    assert_eq!(Shop::start(port).await.unwrap_err().kind(), ErrorKind::AddrInUse);
}

#[tokio::test]
async fn only_addresses_that_exist_are_found() {
    let visitor = Visitor::of_new_shop().await;
    for path in ["/", "/search?q=mug", "/category/home", "/product/24", "/cart", "/checkout", "/login", "/orders"] {
        assert_eq!(visitor.status(path).await, 200, "{path}");
    }
    for path in ["/nope", "/product/25", "/product/x", "/category/toys", "/assets/nope.js", "/art/1/nope.svg"] {
        assert_eq!(visitor.status(path).await, 404, "{path}");
    }
}

#[tokio::test]
async fn the_page_declares_the_regions_language() {
    let visitor = Visitor::of_new_shop().await.in_region("JP");
    let page = visitor.request(Method::GET, "/").send().await.unwrap().text().await.unwrap();
    assert!(page.contains(r#"<html lang="ja-JP" "#), "{page}");
}

#[tokio::test]
async fn scripts_and_styles_have_types_that_browsers_accept() {
    let visitor = Visitor::of_new_shop().await;
    for (path, kind) in [("/assets/main.js", "text/javascript"), ("/assets/styles/base.css", "text/css")] {
        assert_eq!(visitor.request(Method::GET, path).send().await.unwrap().headers()["content-type"], kind);
    }
}

#[tokio::test]
async fn every_product_has_three_finished_pictures() {
    let visitor = Visitor::of_new_shop().await;
    for id in 1..=24 {
        let product = visitor.get(&format!("/api/products/{id}")).await;
        let pictures: [String; 3] = serde_json::from_value(product["pictures"].clone()).unwrap();
        for path in pictures {
            let svg = visitor.request(Method::GET, &path).send().await.unwrap().text().await.unwrap();
            assert!(svg.starts_with("<svg") && !svg.contains('{'), "{path}: {svg}");
        }
    }
}

#[tokio::test]
async fn bad_requests_are_refused_in_json() {
    let visitor = Visitor::of_new_shop().await;
    for (method, path, body, expected) in [
        (Method::GET, "/api/nope", json!(null), 404),
        (Method::GET, "/api/products/x", json!(null), 400),
        (Method::GET, "/api/products?sort=best", json!(null), 400),
        (Method::PUT, "/api/products", json!(null), 405),
        (Method::POST, "/api/cart", json!({ "id": "one" }), 422),
        (Method::POST, "/api/login", json!({ "email": "x".repeat(20_000) }), 413),
    ] {
        let (status, refusal) = visitor.call(method, path, body).await;
        assert_eq!(status, expected, "{path}");
        assert!(refusal["error"].is_string(), "{path}: {refusal}");
    }
}
