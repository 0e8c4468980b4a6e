//! Coupons. Each can be claimed once, and is spent by the order that it lowers.

use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::Serialize;

use super::refusal::{Answer, Refusal, Segment};
use crate::pricing::{COUPONS, Coupon};
use crate::region::Region;
use crate::visitor::{Session, Visitor};

#[derive(Serialize)]
pub struct Ticket {
    code: &'static str,
    percent: u32,
    minimum: u32,
    state: State,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Available,
    Claimed,
    Used,
}

pub async fn list(visitor: Extension<Visitor>) -> Json<Vec<Ticket>> {
    let session = visitor.session();
    Json(COUPONS.iter().map(|coupon| ticket(coupon, &session, visitor.region)).collect())
}

pub async fn claim(visitor: Extension<Visitor>, code: Segment<String>) -> Answer<Ticket> {
    let code = code?.0;
    let coupon = COUPONS.iter().find(|coupon| coupon.code == code).ok_or_else(Refusal::not_found)?;
    let mut session = visitor.session();
    if state(coupon, &session) != State::Available {
        return Err(Refusal::new(StatusCode::CONFLICT, "You have already claimed this coupon"));
    }
    session.claimed_coupons.push(coupon);
    Ok(Json(ticket(coupon, &session, visitor.region)))
}

fn ticket(coupon: &Coupon, session: &Session, region: Region) -> Ticket {
    let minimum = region.price(coupon.minimum_dollars);
    Ticket { code: coupon.code, percent: coupon.percent, minimum, state: state(coupon, session) }
}

fn state(coupon: &Coupon, session: &Session) -> State {
    if session.used_coupons.contains(&coupon.code) {
        State::Used
    } else if session.claimed_coupons.iter().any(|claimed| claimed.code == coupon.code) {
        State::Claimed
    } else {
        State::Available
    }
}
