use serde_json::json;

use crate::client::Visitor;

#[tokio::test]
async fn an_order_empties_the_cart_and_can_be_looked_up() {
    let visitor = Visitor::of_new_shop().await;
    visitor.add(1, 2).await;
    let (status, order) = visitor.order(json!({ "delivery": "express", "gift_wrap": true })).await;
    assert_eq!(status, 201);
    assert_eq!(order["bill"]["total"], 4800);
    assert_eq!(order["recipient"]["gift_wrap"], true);
    assert_eq!(visitor.get(&format!("/api/orders/{}", order["number"])).await, order);

    let (status, refusal) = visitor.order(json!({})).await;
    assert_eq!((status, &refusal["error"]), (409, &json!("Your cart is empty")));
}

#[tokio::test]
async fn every_faulty_field_is_named_and_the_cart_is_kept() {
    let visitor = Visitor::of_new_shop().await;
    visitor.add(1, 1).await;
    let (status, refusal) = visitor.order(json!({ "name": " ", "email": "a@b", "address": "x".repeat(121) })).await;
    assert_eq!(status, 422);
    assert_eq!(
        refusal["fields"],
        json!({ "name": "Enter your name", "email": "Enter a valid email", "address": "This is too long" })
    );
    assert_eq!(visitor.get("/api/cart").await["count"], 1);
}

#[tokio::test]
async fn a_postcode_must_have_its_regions_shape() {
    for (region, wrong, right) in [("US", "100-0001", "10001"), ("JP", "10001", "100-0001"), ("CN", "10001", "100000")]
    {
        let visitor = Visitor::of_new_shop().await.in_region(region);
        visitor.add(1, 1).await;
        assert_eq!(visitor.order(json!({ "postcode": wrong })).await.0, 422, "{region}");
        assert_eq!(visitor.order(json!({ "postcode": right })).await.0, 201, "{region}");
    }
}
