//! Bytes to JSON values, from JSON or YAML.

use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{NonFiniteFloatPolicy, UserMessageFormatter};

use super::yaml_value::YamlValue;
use crate::error::ContractError;
use crate::limits::{MAX_CONTRACT_BYTES, MAX_NESTING, MAX_YAML_ALIAS_EVENTS};

pub(super) fn parse(file: &str, bytes: &[u8]) -> Result<Value, ContractError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if let Some(at) = text.find(if is_malformed { '\u{FFFD}' } else { '\0' }) {
        let (line, before) = (1..).zip(text[..at].split('\n')).last().unwrap_or((1, ""));
        let problem = "this is not text in UTF-8, or in UTF-16 with a byte order mark";
        return Err(syntax(file, line, before.chars().count() + 1, problem.into()));
    }
    if text.trim().is_empty() {
        return Err(syntax(file, 1, 1, "the file is empty".into()));
    }
    match file.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "json" => json(file, &text),
        "yaml" | "yml" => yaml(file, &text),
        _ if text.trim_start().starts_with(['{', '[']) => json(file, &text),
        _ => yaml(file, &text),
    }
}

fn json(file: &str, text: &str) -> Result<Value, ContractError> {
    serde_json::from_str(text).map_err(|error| {
        let problem = if error.is_eof() {
            "the JSON ends too soon; is the file cut short?".into()
        } else {
            invalid("JSON", &error.to_string())
        };
        syntax(file, error.line(), error.column(), problem)
    })
}

fn yaml(file: &str, text: &str) -> Result<Value, ContractError> {
    // The file's size and the bound on aliases make the parser's other counts needless.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: MAX_NESTING,
            max_total_scalar_bytes: 2 * MAX_CONTRACT_BYTES as usize,
            max_recorded_anchor_events: MAX_YAML_ALIAS_EVENTS,
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_aliases: usize::MAX,
            max_anchors: usize::MAX,
            max_merge_keys: usize::MAX,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_YAML_ALIAS_EVENTS },
        // In an `enum`, `NO` is Norway and `01` is January.
        strict_booleans: true,
        null_as_string: true,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map(|YamlValue(value)| value).map_err(|error| {
        let (line, column) = error.location().map_or((1, 1), |at| (at.line() as usize, at.column() as usize));
        syntax(file, line, column, yaml_problem(&error))
    })
}

fn yaml_problem(error: &serde_saphyr::Error) -> String {
    let is_past_replays = matches!(error.original_error(), serde_saphyr::Error::AliasReplayLimitExceeded { .. });
    match error.budget_breach() {
        Some(BudgetBreach::Depth { .. }) => too_deep(),
        None if !is_past_replays => invalid("YAML", &error.render_with_formatter(&UserMessageFormatter)),
        _ => format!(
            "the YAML aliases expand past the limit of {MAX_YAML_ALIAS_EVENTS} values or {} MiB",
            (2 * MAX_CONTRACT_BYTES) >> 20
        ),
    }
}

/// A parser's message, without its position.
fn invalid(format: &str, message: &str) -> String {
    match message.split_once(" at line ").map_or(message, |(cause, _)| cause) {
        "recursion limit exceeded" => too_deep(),
        cause => format!("this is not valid {format}: {cause}"),
    }
}

fn too_deep() -> String {
    format!("lists and objects are nested past the limit of {MAX_NESTING} levels")
}

fn syntax(file: &str, line: usize, column: usize, problem: String) -> ContractError {
    ContractError::Syntax { file: file.into(), line, column, problem }
}
