//! An endpoint that replies from a script, and remembers what it was asked.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use truetap_model::{Answer, Budget, Endpoint, ErrorKind, Exchange, Family, Limits, Model, ModelError, Question};
use truetap_vision::Picture;
use url::Url;

#[derive(Clone)]
pub enum Line {
    Whole { status: u16, headers: Vec<(&'static str, String)>, body: String },
    Silence,
    StalledBody,
    EndlessBody,
}

impl Line {
    pub fn status(status: u16, body: impl ToString) -> Self {
        Self::Whole { status, headers: Vec::new(), body: body.to_string() }
    }

    pub fn choice(choice: Value) -> Self {
        Self::status(200, json!({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}))
    }

    pub fn says(text: &str) -> Self {
        Self::choice(json!({"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}))
    }

    pub fn response(id: &str, output: Value) -> Self {
        let usage = json!({"input_tokens": 100, "output_tokens": 10});
        Self::status(200, json!({"id": id, "status": "completed", "error": null, "output": output, "usage": usage}))
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        let Self::Whole { headers, .. } = &mut self else { panic!("only a whole reply has headers") };
        headers.push((name, value.to_owned()));
        self
    }

    async fn play(self) -> Response {
        let start = stream::iter([Ok::<_, Infallible>(r#"{"choices": [{"message": {"content": ""#.to_owned())]);
        match self {
            Self::Whole { status, headers, body } => {
                let head = Response::builder().status(status);
                headers
                    .into_iter()
                    .fold(head, |head, (name, value)| head.header(name, value))
                    .body(body.into())
                    .unwrap()
            }
            Self::Silence => std::future::pending().await,
            Self::StalledBody => Response::new(Body::from_stream(start.chain(stream::pending()))),
            Self::EndlessBody => Response::new(Body::from_stream(start.chain(stream::repeat(Ok("é".repeat(4096)))))),
        }
    }
}

pub fn message(text: &str) -> Value {
    json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
}

#[derive(Clone)]
pub struct Request {
    pub target: String,
    pub headers: HeaderMap,
    pub text: String,
    pub json: Value,
}

pub struct Scripted {
    pub url: Url,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Scripted {
    /// The last line is repeated.
    pub async fn start(lines: impl Into<Vec<Line>>) -> Self {
        let (lines, requests) = (lines.into(), Arc::<Mutex<Vec<Request>>>::default());
        let heard = requests.clone();
        let router = Router::new().fallback(move |uri: Uri, headers: HeaderMap, text: String| {
            let mut heard = heard.lock();
            let line = lines[heard.len().min(lines.len() - 1)].clone();
            heard.push(Request { target: uri.to_string(), headers, json: text.parse().unwrap(), text });
            line.play()
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap()).parse().unwrap();
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { url, requests }
    }

    pub fn endpoint(&self) -> Endpoint {
        Endpoint::new(self.url.clone(), "scripted")
    }

    pub fn model(&self, family: Family) -> Model {
        Model::new(Endpoint { family, ..self.endpoint() }).unwrap()
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().clone()
    }
}

pub fn plenty() -> Budget {
    Budget::new(Limits { calls: u64::MAX, tokens: u64::MAX }, "run")
}

pub fn screen(width: u32, height: u32) -> Picture {
    image::RgbImage::new(width, height).into()
}

pub fn question() -> Question {
    let (instructions, text) = ("Find it. {box_form}".to_owned(), "the cart".to_owned());
    Question { instructions, text, pictures: vec![screen(200, 100)], schema: None }
}

pub async fn ask(endpoint: Endpoint) -> Exchange {
    Model::new(endpoint).unwrap().ask(&question(), &plenty()).await
}

pub async fn answer_to(family: Family, line: Line) -> Result<Answer, ModelError> {
    Scripted::start([line]).await.model(family).ask(&question(), &plenty()).await.answer
}

#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(outcome: &Result<T, ModelError>, kind: ErrorKind, words: &str) {
    let error = outcome.as_ref().expect_err(words);
    assert!(error.kind() == kind && error.to_string().contains(words), "{:?}, {error}; not {words}", error.kind());
}
