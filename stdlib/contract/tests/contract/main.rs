//! Contracts, through their public names.

mod bad_files;
mod choices;
mod encodings;
mod keywords;
mod limits;
mod operations;
mod properties;
mod recordings;
mod references;

use serde_json::Value;
use truetap_contract::{ContractError, Mismatch, OpenApi};

/// The first file is the contract.
fn load_files(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<OpenApi, ContractError> {
    OpenApi::load(files[0].0.as_ref(), &|wanted| {
        let (_, bytes) = files.iter().find(|(name, _)| name.as_ref() == wanted).ok_or("no such file")?;
        Ok(bytes.as_ref().into())
    })
}

fn load(yaml: &str) -> Result<OpenApi, ContractError> {
    load_files(&[("api.yaml", yaml)])
}

/// A response with this schema. `#/S/` is short for `#/components/schemas/`.
fn response(schema: &str) -> String {
    format!("{{content: {{application/json: {{schema: {schema}}}}}}}").replace("#/S/", "#/components/schemas/")
}

/// A file in which `GET /` gives this schema with status 200.
fn document(version: &str, schema: &str, components: &str) -> String {
    let (response, components) = (response(schema), components.replace("#/S/", "#/components/schemas/"));
    format!(
        "{{openapi: {version}, paths: {{/: {{get: {{responses: {{200: {response}}}}}}}}},\n \
         components: {{schemas: {{{components}}}}}}}"
    )
}

fn contract(schema: &str, components: &str) -> OpenApi {
    load(&document("3.1.0", schema, components)).unwrap_or_else(|error| panic!("{schema}: {error}"))
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn joined(mismatches: &[Mismatch]) -> String {
    mismatches.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}

/// What is wrong with this reply to `GET /`.
fn said(api: &OpenApi, reply: &str) -> String {
    joined(&api.check("GET", "/", 200, &json(reply)).expect("the contract has a shape"))
}

#[track_caller]
fn assert_says(api: &OpenApi, rows: &[(&str, &str)]) {
    for (reply, expected) in rows {
        assert_eq!(said(api, reply), *expected, "{reply}");
    }
}
