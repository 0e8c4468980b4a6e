//! The cart. Every call answers with its bill.

use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::Deserialize;

use super::refusal::{Answer, Body, Params, Refusal, Segment};
use crate::catalog;
use crate::pricing::{Bill, Delivery, Line};
use crate::visitor::Visitor;

#[derive(Deserialize)]
pub struct Quote {
    #[serde(default)]
    delivery: Delivery,
}

#[derive(Deserialize)]
pub struct Addition {
    id: u32,
    qty: u32,
}

#[derive(Deserialize)]
pub struct Quantity {
    qty: u32,
}

pub async fn show(visitor: Extension<Visitor>, quote: Params<Quote>) -> Answer<Bill> {
    Ok(Json(visitor.session().bill(quote?.delivery, visitor.region)))
}

pub async fn add(visitor: Extension<Visitor>, body: Body<Addition>) -> Answer<Bill> {
    let Json(Addition { id, qty }) = body?;
    let product = catalog::product(id).ok_or_else(Refusal::not_found)?;
    let qty = allowed(qty)?;
    edit(&visitor, |cart| {
        match cart.iter_mut().find(|line| line.product.id == id) {
            Some(line) => line.qty = allowed(line.qty + qty)?,
            None => cart.push(Line { product, qty }),
        }
        Ok(())
    })
}

pub async fn set_quantity(visitor: Extension<Visitor>, id: Segment<u32>, body: Body<Quantity>) -> Answer<Bill> {
    let (id, qty) = (id?.0, allowed(body?.qty)?);
    edit(&visitor, |cart| position(cart, id).map(|at| cart[at].qty = qty))
}

pub async fn remove(visitor: Extension<Visitor>, id: Segment<u32>) -> Answer<Bill> {
    let id = id?.0;
    edit(&visitor, |cart| position(cart, id).map(|at| _ = cart.remove(at)))
}

fn edit(visitor: &Visitor, change: impl FnOnce(&mut Vec<Line>) -> Result<(), Refusal>) -> Answer<Bill> {
    let mut session = visitor.session();
    change(&mut session.cart)?;
    Ok(Json(session.bill(Delivery::Standard, visitor.region)))
}

fn position(cart: &[Line], id: u32) -> Result<usize, Refusal> {
    cart.iter().position(|line| line.product.id == id).ok_or_else(Refusal::not_found)
}

fn allowed(qty: u32) -> Result<u32, Refusal> {
    match qty {
        1..=9 => Ok(qty),
        _ => Err(Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, "You can buy 1 to 9 of each product")),
    }
}
