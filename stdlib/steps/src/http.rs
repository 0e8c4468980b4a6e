//! A script's own requests, which share the app's cookies.

use std::sync::LazyLock;
use std::time::Instant;

use reqwest::{Client, Method, Response, header};
use serde_json::{Map, Value, json};
use truetap_evidence::{Failure, Reason, RequestRecord};
use truetap_sandbox::MAX_BODY_BYTES;
use truetap_types::HttpCall;

use crate::Tester;
use crate::failures::{Outcome, Stop, seconds, unsupported};

const MOST_REDIRECTS: usize = 10;

static CLIENT: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| {
    // Each hop has its own cookies, so redirects are followed here.
    Client::builder().redirect(reqwest::redirect::Policy::none()).user_agent("truetap").build()
});

impl Tester {
    pub(crate) async fn http(&mut self, call: &HttpCall) -> Outcome<Value> {
        self.settle_briefly().await?;
        let client = CLIENT.as_ref().map_err(|error| self.failed_request(error))?;
        let mut method = Method::from_bytes(call.method.to_uppercase().as_bytes())
            .map_err(|_| Failure::script(format!("{:?} is not a method", call.method)))?;
        let mut url = self.resolve_address(&call.address)?;
        if !call.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&call.query);
        }
        let (origin, mut body) = (url.origin(), call.body.clone());
        self.log.wrote |= !method.is_safe();
        self.log.changed_something |= !method.is_safe();
        for _ in 0..=MOST_REDIRECTS {
            let network = self.driver.network().ok_or_else(|| unsupported("cookies to share"))?;
            let mut request = client.request(method.clone(), url.clone()).timeout(self.current.timeout);
            let cookies = network.cookies_for(url.as_str()).await?;
            self.log.cookies.add_tokens_in(&cookies);
            let is_overridden = |name: &str| call.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
            let of_region = self.profile.headers.iter().filter(|(name, _)| !is_overridden(name));
            let headers = call
                .headers
                .iter()
                .chain(of_region)
                .filter(|_| url.origin() == origin)
                .map(|(name, value)| (name.as_str(), value));
            for (name, value) in headers.chain((!cookies.is_empty()).then_some(("cookie", &cookies))) {
                request = request.header(name, value);
            }
            if let Some(body) = &body {
                request = request.body(body.clone());
            }
            let sent = Instant::now();
            let reply = request.send().await.map_err(|error| self.failed_request(&error))?;
            let set_cookies: Vec<String> = reply.headers().get_all(header::SET_COOKIE).iter().map(text_of).collect();
            network.store_cookies(url.as_str(), &set_cookies).await?;
            let status = reply.status().as_u16();
            self.step().requests.push(RequestRecord {
                method: method.to_string(),
                url: url.to_string(),
                resource: "http".to_owned(),
                status: Some(status),
                duration_ms: Some(sent.elapsed().as_millis() as u64),
                ..RequestRecord::default()
            });
            let next = reply.headers().get(header::LOCATION).and_then(|location| url.join(&text_of(location)).ok());
            match next.filter(|_| reply.status().is_redirection()) {
                Some(next) if matches!(status, 307 | 308) => url = next,
                Some(next) => (url, method, body) = (next, Method::GET, None),
                None => return self.read_reply(reply).await,
            }
        }
        Err(Failure::new(Reason::HttpStatus, format!("{} redirects more than {MOST_REDIRECTS} times", call.address))
            .into())
    }

    async fn read_reply(&self, mut reply: Response) -> Outcome<Value> {
        let headers: Map<String, Value> =
            reply.headers().iter().map(|(name, value)| (name.to_string(), text_of(value).into())).collect();
        let mut bytes = Vec::new();
        while let Some(chunk) = reply.chunk().await.map_err(|error| self.failed_request(&error))? {
            bytes.extend(chunk);
            if bytes.len() > MAX_BODY_BYTES {
                return Err(Failure::script(format!(
                    "the reply is larger than the limit of {} MB",
                    MAX_BODY_BYTES >> 20
                ))
                .into());
            }
        }
        let json: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let (status, body) = (reply.status().as_u16(), String::from_utf8_lossy(&bytes));
        Ok(json!({ "status": status, "headers": headers, "body": body, "json": json }))
    }

    fn failed_request(&self, error: &reqwest::Error) -> Stop {
        let url = error.url().map_or("the address", |url| url.as_str());
        let cause = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source())
            .last()
            .unwrap_or(error);
        match () {
            () if error.is_builder() => Failure::script(format!("can't make that request: {cause}")).into(),
            () if error.is_timeout() => truetap_driver::DriverError::Unanswered(format!(
                "{url} gave no answer in {}",
                seconds(self.current.timeout)
            ))
            .into(),
            () => truetap_driver::DriverError::Unreachable(format!("can't reach {url}: {cause}")).into(),
        }
    }
}

fn text_of(value: &header::HeaderValue) -> String {
    String::from_utf8_lossy(value.as_bytes()).into_owned()
}
