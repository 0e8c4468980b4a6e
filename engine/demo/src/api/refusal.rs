//! The one shape of every error: `{ "error": "...", "fields": { "name": "..." } }`.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

pub type Answer<T> = Result<Json<T>, Refusal>;

// Handlers take these and apply `?`, because axum's own rejections are plain text.
pub type Body<T> = Result<Json<T>, JsonRejection>;
pub type Params<T> = Result<Query<T>, QueryRejection>;
pub type Segment<T> = Result<Path<T>, PathRejection>;

/// The words are English; the page translates them.
#[derive(Serialize)]
pub struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    error: String,
    fields: BTreeMap<&'static str, &'static str>,
}

impl Refusal {
    pub fn new(status: StatusCode, error: impl Into<String>) -> Refusal {
        Refusal { status, error: error.into(), fields: BTreeMap::new() }
    }

    pub fn not_found() -> Refusal {
        Refusal::new(StatusCode::NOT_FOUND, "We can't find that")
    }

    pub fn of_fields(fields: BTreeMap<&'static str, &'static str>) -> Refusal {
        Refusal { fields, ..Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, "Check the marked fields") }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}

macro_rules! refuse_on {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Refusal {
            fn from(rejection: $rejection) -> Refusal {
                Refusal::new(rejection.status(), rejection.body_text())
            }
        }
    )*};
}

refuse_on!(JsonRejection, PathRejection, QueryRejection);
