//! A back end with a memory, whose answers depend on what it has been told.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io::Write;
use std::sync::{Arc, Mutex};

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Form, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::sync::broadcast;

pub const SESSION: &str = "s3ss10n-7f3a9c1e5b2d4860";
pub const TOKEN: &str = "t0ken/9d8c7b6a+5f4e3d2c=";

#[derive(Clone)]
struct Store {
    cart: Arc<Mutex<Vec<Value>>>,
    /// Each item as it is added.
    news: broadcast::Sender<String>,
}

/// `/cart` lists and takes items, which `/live`, `/events` and `/poll` tell of. `/login` takes any password and gives
/// [`SESSION`], for which `/token` gives [`TOKEN`], which `/me` wants.
pub(super) fn routes<S>() -> Router<S> {
    let cors = [(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (header::ACCESS_CONTROL_ALLOW_HEADERS, "*")];
    Router::new()
        .route("/cart", get(async |State(store): State<Store>| Json(store.cart.lock().unwrap().clone())).post(add))
        .route("/login", post(log_in))
        .route("/token", get(async |sent: HeaderMap| if_sent(&sent, SESSION, json!({ "key": TOKEN }))))
        .route("/me", get(async |sent: HeaderMap| if_sent(&sent, TOKEN, json!({ "name": "Ada" }))))
        .route("/zipped", get(zipped))
        .route("/bytes", get(async || (0..=255).collect::<Vec<u8>>()))
        .route("/shared", any(async || (cors, "From afar")))
        .route("/poll", get(async |State(store): State<Store>| store.news.subscribe().recv().await.unwrap()))
        .route("/events", get(events))
        .route(
            "/live",
            any(async |State(store), it: WebSocketUpgrade| it.protocols(["chat"]).on_upgrade(|it| talk(it, store))),
        )
        .with_state(Store { cart: Arc::default(), news: broadcast::channel(16).0 })
}

async fn add(State(store): State<Store>, Json(item): Json<Value>) -> Json<Value> {
    store.cart.lock().unwrap().push(item.clone());
    let _ = store.news.send(format!("Sold {}", item["name"].as_str().unwrap_or_default()));
    Json(item)
}

async fn log_in(Form(form): Form<HashMap<String, String>>) -> Response {
    let cookie = format!("session={SESSION}; Path=/; HttpOnly; Expires=Fri, 01 Jan 2100 00:00:00 GMT");
    ([(header::SET_COOKIE, cookie)], Redirect::to(&form["next"])).into_response()
}

fn if_sent(sent: &HeaderMap, wanted: &str, reply: Value) -> Response {
    match sent.values().any(|value| value.to_str().is_ok_and(|value| value.contains(wanted))) {
        true => Json(reply).into_response(),
        false => StatusCode::UNAUTHORIZED.into_response(),
    }
}

async fn zipped() -> Response {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all("Grüße, squeezed".as_bytes()).unwrap();
    let headers = [(header::CONTENT_ENCODING, "gzip"), (header::CONTENT_TYPE, "text/plain; charset=utf-8")];
    (headers, encoder.finish().unwrap()).into_response()
}

async fn events(State(store): State<Store>) -> Response {
    let next = async |mut news: broadcast::Receiver<String>| Some((news.recv().await.ok()?, news));
    let news = futures_util::stream::unfold(store.news.subscribe(), next);
    let lines = futures_util::stream::iter(["Listening".to_owned()]).chain(news);
    Sse::new(lines.map(|line| Ok::<_, Infallible>(Event::default().data(line)))).into_response()
}

/// Greets, and answers `{ id, text }` with the text in capitals under the same id.
async fn talk(mut socket: WebSocket, store: Store) {
    let (mut news, mut line) = (store.news.subscribe(), json!({ "text": "Connected" }));
    while socket.send(Message::text(line.to_string())).await.is_ok() {
        line = tokio::select! {
            Ok(text) = news.recv() => json!({ "text": text }),
            heard = socket.recv() => {
                let Some(Ok(Message::Text(heard))) = heard else { return };
                let heard: Value = serde_json::from_str(&heard).unwrap();
                json!({ "id": heard["id"], "text": heard["text"].as_str().unwrap().to_uppercase() })
            }
        };
    }
}
