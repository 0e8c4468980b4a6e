//! Who is asking. All that changes is kept for each session cookie, so parallel cases never meet.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_LANGUAGE, CACHE_CONTROL, COOKIE, SET_COOKIE};
use axum::middleware::Next;
use axum::response::{AppendHeaders, IntoResponse, Response};
use lru::LruCache;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use uuid::Uuid;

use crate::accounts::Account;
use crate::order::Order;
use crate::pricing::{Bill, Coupon, Delivery, Line};
use crate::region::Region;

const SESSION_COOKIE: &str = "shop_session";
const MAX_SESSIONS: NonZeroUsize = NonZeroUsize::new(1000).unwrap();

#[derive(Default)]
pub struct Session {
    pub account: Option<&'static Account>,
    pub cart: Vec<Line>,
    pub claimed_coupons: Vec<&'static Coupon>,
    pub used_coupons: Vec<&'static str>,
    /// Oldest first.
    pub orders: VecDeque<Order>,
}

impl Session {
    pub fn bill(&self, delivery: Delivery, region: Region) -> Bill {
        Bill::new(&self.cart, &self.claimed_coupons, delivery, region)
    }
}

/// The session that has been idle longest makes room for a new one.
#[derive(Clone)]
pub struct Sessions(Arc<Mutex<LruCache<Uuid, Session>>>);

impl Default for Sessions {
    fn default() -> Sessions {
        Sessions(Arc::new(Mutex::new(LruCache::new(MAX_SESSIONS))))
    }
}

#[derive(Clone)]
pub struct Visitor {
    pub region: Region,
    id: Uuid,
    sessions: Sessions,
}

impl Visitor {
    pub fn session(&self) -> MappedMutexGuard<'_, Session> {
        MutexGuard::map(self.sessions.0.lock(), |sessions| sessions.get_or_insert_mut(self.id, Session::default))
    }
}

/// Middleware that gives each request its [`Visitor`], and a first-time visitor a cookie.
pub async fn identify(State(sessions): State<Sessions>, mut request: Request, next: Next) -> Response {
    let headers = request.headers();
    let languages = headers.get(ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let region = Region::choose(cookie(headers, "region"), languages);
    let known = cookie(headers, SESSION_COOKIE).and_then(|id| id.parse().ok());
    let id = known.unwrap_or_else(Uuid::new_v4);
    request.extensions_mut().insert(Visitor { region, id, sessions });

    let new_cookie =
        known.is_none().then(|| (SET_COOKIE, format!("{SESSION_COOKIE}={id}; Path=/; HttpOnly; SameSite=Lax")));
    (AppendHeaders(new_cookie), [(CACHE_CONTROL, "no-store")], next.run(request).await).into_response()
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    // Split as bytes: another app on this host may have left a cookie that isn't text.
    let pairs = headers.get_all(COOKIE).iter().flat_map(|header| header.as_bytes().split(|&byte| byte == b';'));
    pairs
        .filter_map(|pair| str::from_utf8(pair).ok())
        .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_idlest_session_makes_room() {
        let sessions = Sessions::default();
        let visitor = || Visitor { region: Region::Us, id: Uuid::new_v4(), sessions: sessions.clone() };
        let (idle, busy) = (visitor(), visitor());
        idle.session().used_coupons.push("HELLO10");
        busy.session().used_coupons.push("HELLO10");
        for _ in 0..MAX_SESSIONS.get() {
            drop(visitor().session());
            drop(busy.session());
        }
        assert_eq!(sessions.0.lock().len(), MAX_SESSIONS.get());
        assert_eq!(busy.session().used_coupons, ["HELLO10"]);
        assert!(idle.session().used_coupons.is_empty());
    }
}
