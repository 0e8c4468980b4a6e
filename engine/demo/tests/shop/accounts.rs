use serde_json::{Value, json};

use crate::client::{Visitor, each};

#[tokio::test]
async fn a_member_has_paid_orders_and_a_newcomer_none() {
    let visitor = Visitor::of_new_shop().await;
    assert_eq!(visitor.sign_in("member").await.1["account"]["name"], "Test Member");
    assert_eq!(each(&visitor.get("/api/orders").await, "paid"), [true, true]);
    visitor.sign_in("newcomer").await;
    assert_eq!(visitor.get("/api/orders").await, json!([]));
}

#[tokio::test]
async fn a_locked_account_and_a_wrong_password_stay_signed_out() {
    let visitor = Visitor::of_new_shop().await;
    let (status, refusal) = visitor.sign_in("locked").await;
    assert_eq!((status, &refusal["error"]), (403, &json!("This account is locked")));
    assert_eq!(visitor.post("/api/login", json!({ "email": "member@example.com", "password": "no" })).await.0, 401);
    assert_eq!(visitor.status("/api/orders").await, 401);
}

#[tokio::test]
async fn signing_out_hides_the_accounts_orders() {
    let visitor = Visitor::of_new_shop().await;
    visitor.sign_in("member").await;
    visitor.add(1, 1).await;
    let number = visitor.order(json!({})).await.1["number"].clone();
    assert_eq!(visitor.get("/api/orders").await[0]["number"], number);

    assert_eq!(visitor.post("/api/logout", Value::Null).await.1["account"], Value::Null);
    assert_eq!(visitor.status(&format!("/api/orders/{number}")).await, 404);
}

#[tokio::test]
async fn two_visitors_share_nothing_even_on_one_account() {
    let busy = Visitor::of_new_shop().await;
    let other = busy.neighbour().await;
    busy.sign_in("newcomer").await;
    busy.claim("HELLO10").await;
    busy.add(1, 1).await;
    assert_eq!(busy.order(json!({})).await.0, 201);
    busy.add(2, 1).await;

    let session = other.get("/api/session").await;
    assert_eq!((&session["account"], &session["cart_count"]), (&Value::Null, &json!(0)));
    other.sign_in("newcomer").await;
    assert_eq!(other.get("/api/orders").await, json!([]));
    assert_eq!(other.claim("HELLO10").await, 200);
}
