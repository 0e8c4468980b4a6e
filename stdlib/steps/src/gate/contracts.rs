//! Holding a mock's reply to a recording or an OpenAPI file.

use std::cell::RefCell;
use std::sync::Arc;

use serde_json::Value;
use truetap_contract::{ContractError, MAX_CONTRACT_BYTES, OpenApi, Shape};
use truetap_driver::{Reply, Request};
use truetap_evidence::{Failure, Reason};
use truetap_recording::{Recording, RecordingError};
use truetap_sandbox::parse_body;
use truetap_types::{Root, shortened};

use super::shelf::{self, Edition, Shelf};
use crate::failures::listed;

/// More replies would say nothing new of a shape.
const MOST_SAMPLES: usize = 200;

static OPEN_APIS: Shelf<OpenApi> = Shelf::new();

#[derive(Clone)]
pub(super) struct Contract {
    name: String,
    terms: Terms,
}

#[derive(Clone)]
enum Terms {
    Recorded(Arc<Recording>),
    Described(Arc<OpenApi>),
}

fn open_api(root: &Root, name: &str) -> Result<Arc<OpenApi>, ContractError> {
    let path =
        root.resolve(name).map_err(|error| ContractError::Read { file: name.to_owned(), cause: error.to_string() })?;
    OPEN_APIS.get(path, || {
        let files = RefCell::new(Vec::new());
        let read = |name: &str| {
            files.borrow_mut().extend(root.resolve(name).map(Edition::of));
            root.read(name, MAX_CONTRACT_BYTES).map_err(|error| error.to_string())
        };
        Ok((OpenApi::load(name, &read)?, files.take()))
    })
}

impl Contract {
    /// A recording may be named `.json` too, and is then known by what it holds.
    pub fn load(root: &Root, name: &str) -> Result<Contract, String> {
        let recorded = || shelf::recording(root, name).map(Terms::Recorded);
        let terms = match name.to_lowercase().ends_with(".har") {
            true => recorded().map_err(|error| error.to_string()),
            false => open_api(root, name).map(Terms::Described).or_else(|error| {
                match error.is_not_openapi().then(recorded) {
                    Some(Err(RecordingError::Malformed { .. })) => Err(format!("{error}; nor is it a HAR file")),
                    Some(loaded) => loaded.map_err(|error| error.to_string()),
                    None => Err(error.to_string()),
                }
            }),
        };
        Ok(Contract { name: name.to_owned(), terms: terms? })
    }

    /// `origin` is that of the base URL. The error says why nothing could be compared.
    pub fn objection(&self, request: &Request, reply: &Reply, origin: Option<&str>) -> Result<Option<Failure>, String> {
        let json = parse_body(&reply.body).ok_or_else(|| format!("not held to {}, since it is not JSON", self.name))?;
        let no_shape = || format!("{} gives no shape for it with status {}", self.name, reply.status);
        let mismatches = match &self.terms {
            Terms::Described(api) => {
                api.check(&request.method, &request.url, reply.status, &json).ok_or_else(no_shape)?
            }
            Terms::Recorded(recording) => {
                let replies = recording.replies_like(request, reply.status, origin).into_iter();
                let samples: Vec<Value> = replies.filter_map(|it| parse_body(&it.body)).take(MOST_SAMPLES).collect();
                (!samples.is_empty()).then(|| Shape::of(&samples).check(&json)).ok_or_else(no_shape)?
            }
        };
        let (method, url) = (&request.method, shortened(&request.url, 300));
        let message = format!("the mock's reply to {method} {url} contradicts {}:{}", self.name, listed(&mismatches));
        let help = "correct the mock, or run `truetap calibrate`; if the back end has changed, renew the contract";
        Ok((!mismatches.is_empty()).then(|| Failure::new(Reason::MockContract, message).help(help)))
    }
}
