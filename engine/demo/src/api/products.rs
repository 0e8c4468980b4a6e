//! Browsing and searching.

use std::cmp::Reverse;

use axum::{Extension, Json};
use serde::{Deserialize, Serialize};

use super::refusal::{Answer, Params, Refusal, Segment};
use crate::catalog::{self, Category, Offer};
use crate::visitor::Visitor;

const PAGE_SIZE: usize = 8;
const RELATED: usize = 4;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Search {
    q: String,
    category: Option<Category>,
    sort: Sort,
    offset: usize,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sort {
    #[default]
    Featured,
    Cheapest,
    Dearest,
    Name,
}

#[derive(Serialize)]
pub struct Listing {
    total: usize,
    items: Vec<Offer>,
}

#[derive(Serialize)]
pub struct Details {
    #[serde(flatten)]
    offer: Offer,
    related: Vec<Offer>,
}

pub async fn list(visitor: Extension<Visitor>, search: Params<Search>) -> Answer<Listing> {
    let search = search?;
    let mut found: Vec<_> = catalog::products()
        .iter()
        .filter(|product| search.category.is_none_or(|category| product.category() == category))
        .filter(|product| product.matches(&search.q, visitor.region))
        .map(|product| product.offer(visitor.region))
        .collect();
    match search.sort {
        Sort::Featured => {}
        Sort::Cheapest => found.sort_by_key(|offer| offer.price),
        Sort::Dearest => found.sort_by_key(|offer| Reverse(offer.price)),
        Sort::Name => found.sort_by(|a, b| a.name.cmp(&b.name)),
    }
    Ok(Json(Listing { total: found.len(), items: found.into_iter().skip(search.offset).take(PAGE_SIZE).collect() }))
}

pub async fn show(visitor: Extension<Visitor>, id: Segment<u32>) -> Answer<Details> {
    let product = catalog::product(id?.0).ok_or_else(Refusal::not_found)?;
    let related = catalog::products()
        .iter()
        .filter(|other| other.category() == product.category() && other.id != product.id)
        .take(RELATED)
        .map(|other| other.offer(visitor.region))
        .collect();
    Ok(Json(Details { offer: product.offer(visitor.region), related }))
}
