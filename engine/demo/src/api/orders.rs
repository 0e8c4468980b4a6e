//! Placing orders and looking them up. Guests may order too.

use std::time::UNIX_EPOCH;

use axum::http::StatusCode;
use axum::{Extension, Json};
use uuid::Uuid;

use super::refusal::{Answer, Body, Refusal, Segment};
use crate::order::{Order, OrderForm};
use crate::visitor::Visitor;

const MAX_ORDERS_KEPT: usize = 20;

pub async fn list(visitor: Extension<Visitor>) -> Answer<Vec<Order>> {
    if visitor.session().account.is_none() {
        return Err(Refusal::new(StatusCode::UNAUTHORIZED, "Sign in to see your orders"));
    }
    Ok(Json(newest_first(&visitor)))
}

pub async fn show(visitor: Extension<Visitor>, number: Segment<u32>) -> Answer<Order> {
    let number = number?.0;
    newest_first(&visitor).into_iter().find(|order| order.number == number).map(Json).ok_or_else(Refusal::not_found)
}

pub async fn place(visitor: Extension<Visitor>, body: Body<OrderForm>) -> Result<(StatusCode, Json<Order>), Refusal> {
    let Json(OrderForm { recipient, delivery }) = body?;
    let faults = recipient.faults(visitor.region);
    if !faults.is_empty() {
        return Err(Refusal::of_fields(faults));
    }
    let mut session = visitor.session();
    let bill = session.bill(delivery, visitor.region);
    if bill.count == 0 {
        return Err(Refusal::new(StatusCode::CONFLICT, "Your cart is empty"));
    }

    session.cart.clear();
    session.claimed_coupons.retain(|coupon| Some(coupon.code) != bill.coupon);
    session.used_coupons.extend(bill.coupon);
    let order = Order {
        number: new_number(),
        placed_at: UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
        paid: false,
        recipient,
        bill,
        owner: session.account.map(|account| account.email),
    };
    if session.orders.len() == MAX_ORDERS_KEPT {
        session.orders.pop_front();
    }
    session.orders.push_back(order.clone());
    Ok((StatusCode::CREATED, Json(order)))
}

/// Eight random digits, above the numbers of the accounts' past orders.
fn new_number() -> u32 {
    20_000_000 + Uuid::new_v4().as_fields().0 % 80_000_000
}

/// The account's orders, and those placed as a guest in this session.
fn newest_first(visitor: &Visitor) -> Vec<Order> {
    let session = visitor.session();
    let email = session.account.map(|account| account.email);
    let past = session.account.into_iter().flat_map(|account| account.paid_orders(visitor.region));
    let placed = session.orders.iter().filter(|order| order.owner.is_none() || order.owner == email).cloned();
    let mut orders: Vec<_> = past.chain(placed).collect();
    orders.reverse();
    orders
}
