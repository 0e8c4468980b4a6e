//! The sandbox, through its public names.

mod json;
mod patterns;
mod replies;
mod rules;

use truetap_driver::{Headers, Request};

fn headers(pairs: &[(&str, &str)]) -> Headers {
    pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect()
}

fn request(method: &str, path: &str) -> Request {
    Request { method: method.into(), url: format!("https://shop.test{path}"), ..Request::default() }
}
