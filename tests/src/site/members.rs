//! A members' area with sessions, held in a cookie or sent as a bearer token.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};

const PASSWORD: &str = "open-sesame";
const LOGIN_PAGE: &str = "<form method=post><label>User <input name=user></label>
    <label>Password <input name=password type=password></label><button>Sign in</button></form>";
const MEMBERS_LINKS: &str = "<p><a href=logout>Sign out</a><form method=post action=save><button>Save</button></form>";

#[derive(Default)]
struct Sessions {
    users_by_token: HashMap<String, String>,
    begun: usize,
}

type Shared = State<Arc<Mutex<Sessions>>>;
type Fields = Form<HashMap<String, String>>;

/// Any user signs in with [`PASSWORD`]. `/expire` ends every session.
pub fn routes<S>() -> Router<S> {
    Router::new()
        .route("/login", get(Html(LOGIN_PAGE)).post(login))
        .route("/home", get(home))
        .route("/save", post(Html("Saved")))
        .route("/logout", get(logout))
        .route("/expire", get(expire))
        .route("/token", post(token))
        .route("/me", get(me))
        .with_state(Arc::default())
}

impl Sessions {
    fn begin(&mut self, fields: &HashMap<String, String>) -> Option<String> {
        if fields["password"] != PASSWORD {
            return None;
        }
        self.begun += 1;
        let token = format!("session-token-{:04}", self.begun);
        self.users_by_token.insert(token.clone(), fields["user"].clone());
        Some(token)
    }

    fn user(&self, headers: &HeaderMap) -> Option<String> {
        self.users_by_token.get(token_in(headers)?).cloned()
    }
}

fn token_in(headers: &HeaderMap) -> Option<&str> {
    let text = |name| headers.get(name)?.to_str().ok();
    let in_cookie = || text(header::COOKIE)?.split("; ").find_map(|cookie| cookie.strip_prefix("sid="));
    text(header::AUTHORIZATION).and_then(|it| it.strip_prefix("Bearer ")).or_else(in_cookie)
}

async fn login(sessions: Shared, Form(fields): Fields) -> Response {
    match sessions.lock().unwrap().begin(&fields) {
        Some(token) => ([(header::SET_COOKIE, format!("sid={token}; Path=/"))], Redirect::to("home")).into_response(),
        None => Html("Wrong password").into_response(),
    }
}

async fn home(sessions: Shared, headers: HeaderMap) -> Html<String> {
    Html(match sessions.lock().unwrap().user(&headers) {
        Some(user) => format!("<h1>Members</h1><p>Hello {user}{MEMBERS_LINKS}"),
        None => "<h1>Members</h1><p>Please sign in".to_owned(),
    })
}

async fn logout(sessions: Shared, headers: HeaderMap) -> Html<&'static str> {
    sessions.lock().unwrap().users_by_token.remove(token_in(&headers).unwrap_or_default());
    Html("Goodbye")
}

async fn expire(sessions: Shared) {
    sessions.lock().unwrap().users_by_token.clear();
}

async fn token(sessions: Shared, Form(fields): Fields) -> Result<String, StatusCode> {
    sessions.lock().unwrap().begin(&fields).ok_or(StatusCode::UNAUTHORIZED)
}

async fn me(sessions: Shared, headers: HeaderMap) -> Result<String, StatusCode> {
    sessions.lock().unwrap().user(&headers).ok_or(StatusCode::UNAUTHORIZED)
}
