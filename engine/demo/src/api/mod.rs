//! The JSON API under `/api`. Amounts are in the smallest unit of the visitor's currency.

mod account;
mod cart;
mod coupons;
mod orders;
mod products;
mod refusal;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::routing::{get, post, put};

use refusal::Refusal;

const MAX_BODY_BYTES: usize = 16 * 1024;

pub fn routes() -> Router {
    Router::new()
        .route("/session", get(account::show))
        .route("/login", post(account::sign_in))
        .route("/logout", post(account::sign_out))
        .route("/products", get(products::list))
        .route("/products/{id}", get(products::show))
        .route("/cart", get(cart::show).post(cart::add))
        .route("/cart/{id}", put(cart::set_quantity).delete(cart::remove))
        .route("/coupons", get(coupons::list))
        .route("/coupons/{code}/claim", post(coupons::claim))
        .route("/orders", get(orders::list).post(orders::place))
        .route("/orders/{number}", get(orders::show))
        .method_not_allowed_fallback(async || Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "Method not allowed"))
        .fallback(async || Refusal::not_found())
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
}
