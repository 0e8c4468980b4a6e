//! A visitor with a session cookie of their own.

use std::sync::Arc;

use reqwest::header::{CONTENT_TYPE, COOKIE, SET_COOKIE};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};
use truetap_demo::Shop;

pub struct Visitor {
    shop: Arc<Shop>,
    client: Client,
    cookies: String,
}

impl Visitor {
    pub async fn of_new_shop() -> Visitor {
        Visitor::arrive(Arc::new(Shop::start(0).await.unwrap())).await
    }

    pub async fn neighbour(&self) -> Visitor {
        Visitor::arrive(self.shop.clone()).await
    }

    async fn arrive(shop: Arc<Shop>) -> Visitor {
        let client = Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let front_page = client.get(shop.url()).send().await.unwrap();
        let cookies = front_page.headers()[SET_COOKIE].to_str().unwrap().split(';').next().unwrap().to_owned();
        Visitor { shop, client, cookies }
    }

    pub fn in_region(mut self, code: &str) -> Visitor {
        self.cookies += &format!("; region={code}");
        self
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, self.shop.url() + path).header(COOKIE, &self.cookies)
    }

    pub async fn call(&self, method: Method, path: &str, body: Value) -> (u16, Value) {
        answer(self.request(method, path).header(CONTENT_TYPE, "application/json").body(body.to_string())).await
    }

    pub async fn status(&self, path: &str) -> u16 {
        self.request(Method::GET, path).send().await.unwrap().status().as_u16()
    }

    pub async fn get(&self, path: &str) -> Value {
        let (status, body) = answer(self.request(Method::GET, path)).await;
        assert_eq!(status, 200, "GET {path}: {body}");
        body
    }

    pub async fn post(&self, path: &str, body: Value) -> (u16, Value) {
        self.call(Method::POST, path, body).await
    }

    /// Returns the bill.
    pub async fn add(&self, id: u32, qty: u32) -> Value {
        let (status, bill) = self.post("/api/cart", json!({ "id": id, "qty": qty })).await;
        assert_eq!(status, 200, "{bill}");
        bill
    }

    pub async fn claim(&self, code: &str) -> u16 {
        self.post(&format!("/api/coupons/{code}/claim"), Value::Null).await.0
    }

    pub async fn sign_in(&self, user: &str) -> (u16, Value) {
        self.post("/api/login", json!({ "email": format!("{user}@example.com"), "password": "demo-password" })).await
    }

    /// Sends a valid US order form, with these fields changed.
    pub async fn order(&self, changes: Value) -> (u16, Value) {
        let mut form = json!({
            "name": "Test Buyer", "email": "buyer@example.com", "address": "1 Example Street", "postcode": "10001",
        });
        form.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        self.post("/api/orders", form).await
    }
}

pub async fn answer(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), serde_json::from_slice(&response.bytes().await.unwrap()).unwrap())
}

/// One field of each item in a list.
pub fn each(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
