//! Signing in and out.

use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};

use super::refusal::{Answer, Body, Refusal};
use crate::accounts::Account;
use crate::region::Region;
use crate::visitor::Visitor;

#[derive(Serialize)]
pub struct Overview {
    region: Region,
    currency: &'static str,
    account: Option<&'static Account>,
    cart_count: u32,
}

#[derive(Deserialize)]
pub struct Credentials {
    email: String,
    password: String,
}

pub async fn show(visitor: Extension<Visitor>) -> Json<Overview> {
    let session = visitor.session();
    Json(Overview {
        region: visitor.region,
        currency: visitor.region.currency(),
        account: session.account,
        cart_count: session.cart.iter().map(|line| line.qty).sum(),
    })
}

pub async fn sign_in(visitor: Extension<Visitor>, body: Body<Credentials>) -> Answer<Overview> {
    let Json(Credentials { email, password }) = body?;
    let account = Account::find(&email, &password)
        .ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, "Wrong email or password"))?;
    if account.locked {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "This account is locked"));
    }
    visitor.session().account = Some(account);
    Ok(show(visitor).await)
}

pub async fn sign_out(visitor: Extension<Visitor>) -> Json<Overview> {
    visitor.session().account = None;
    show(visitor).await
}
