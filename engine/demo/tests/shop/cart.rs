use reqwest::Method;
use serde_json::{Value, json};

use crate::client::{Visitor, each};

#[tokio::test]
async fn the_bill_follows_each_change() {
    let visitor = Visitor::of_new_shop().await;
    visitor.add(1, 1).await;
    visitor.add(2, 1).await;
    let bill = visitor.add(1, 1).await;
    assert_eq!(each(&bill["lines"], "qty"), [2, 1]);
    assert_eq!(bill["total"], 8900);
    assert_eq!(visitor.get("/api/cart?delivery=express").await["total"], 9600);

    assert_eq!(visitor.call(Method::DELETE, "/api/cart/2", Value::Null).await.1["total"], 4100);
    assert_eq!(visitor.call(Method::PUT, "/api/cart/1", json!({ "qty": 3 })).await.1["total"], 5900);
    assert_eq!(visitor.call(Method::DELETE, "/api/cart/1", Value::Null).await.1["total"], 0);
}

#[tokio::test]
async fn a_refused_change_leaves_the_cart_as_it_was() {
    let visitor = Visitor::of_new_shop().await;
    let before = visitor.add(1, 5).await;
    for (id, qty, status) in [(1, 5, 422), (1, 0, 422), (1, -1, 422), (1, i64::from(u32::MAX), 422), (99, 1, 404)] {
        assert_eq!(visitor.post("/api/cart", json!({ "id": id, "qty": qty })).await.0, status, "{qty} of {id}");
    }
    assert_eq!(visitor.call(Method::PUT, "/api/cart/2", json!({ "qty": 1 })).await.0, 404);
    assert_eq!(visitor.get("/api/cart").await, before);
}

#[tokio::test]
async fn the_best_coupon_whose_minimum_is_met_applies() {
    let visitor = Visitor::of_new_shop().await;
    visitor.claim("NEST25").await;
    assert_eq!(visitor.add(3, 1).await["discount"], 0);
    visitor.claim("HELLO10").await;
    assert_eq!(visitor.get("/api/cart").await["discount"], 890);
    let bill = visitor.add(3, 1).await;
    assert_eq!(bill["coupon"], "NEST25");
    assert_eq!(bill["total"], 17800 - 4450 + 500);
}

#[tokio::test]
async fn a_coupon_is_claimed_once_and_spent_once() {
    let visitor = Visitor::of_new_shop().await;
    assert_eq!([visitor.claim("HELLO10").await, visitor.claim("HELLO10").await], [200, 409]);
    assert_eq!(visitor.claim("NOPE").await, 404);
    visitor.add(2, 1).await;
    assert_eq!(visitor.order(json!({})).await.1["bill"]["total"], 4820);

    assert_eq!(each(&visitor.get("/api/coupons").await, "state"), ["used", "available"]);
    assert_eq!(visitor.claim("HELLO10").await, 409);
    assert_eq!(visitor.add(2, 1).await["discount"], 0);
}
