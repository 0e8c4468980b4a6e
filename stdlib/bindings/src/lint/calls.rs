//! Checking the arguments of a call, as far as they are written out.

use serde_json::Value;
use truetap_types::{Site, did_you_mean, nearest};

use super::Remark;
use super::names::Names;
use crate::adaptation::{Account, Region};
use crate::functions::Function;
use crate::primitives::{parse_step, positional_count};
use crate::scripts::{Call, Given};

pub(super) fn remarks_on_call(call: &Call, names: &Names) -> Vec<Remark> {
    let Some(function) = names.function_of(call) else { return Vec::new() };
    let pause = (function.name == "wait").then(|| {
        let help = "steps wait by themselves; use wait_for(target), or assert what should come".to_owned();
        Remark::new("fixed_wait", "a fixed wait is too long or too short".to_owned(), Some(help))
    });
    let mistake = match function.name {
        "go_to" => unknown_entry(call, names),
        "account" => misspelt_key(call, &Account::KEYS),
        "region" => misspelt_key(call, &Region::KEYS),
        _ if function.is_step() => unknown_option(function, call).or_else(|| wrong_arguments(function, call)),
        _ => None,
    };
    pause.into_iter().chain(mistake).collect()
}

fn unknown_entry(call: &Call, names: &Names) -> Option<Remark> {
    let (name, known) = (call.text(0)?, Vec::from_iter(names.entries.as_ref()?.iter().map(String::as_str)));
    let message = names.library.catalog.undeclared("entry", &name, &known).message;
    (!known.contains(&name.as_str())).then(|| Remark::new("unknown_entry", message, None))
}

/// Any key is allowed here, so only one that is all but Truetap's own is a mistake.
fn misspelt_key(call: &Call, own: &[&'static str]) -> Option<Remark> {
    let Given::Map(entries) = call.arguments.get(1)? else { return None };
    entries.iter().filter(|(key, _)| !own.contains(&key.as_str())).find_map(|(key, _)| {
        let is_slip =
            |meant: &&str| strsim::damerau_levenshtein(&key.to_lowercase(), meant) <= usize::from(meant.len() > 3);
        let meant = nearest(key, own.iter().copied()).filter(is_slip)?;
        let message = format!("`{key}` means nothing to Truetap; did you mean `{meant}`?");
        Some(Remark::new("unknown_option", message, None))
    })
}

fn unknown_option(function: &Function, call: &Call) -> Option<Remark> {
    // Which argument is the options depends on the kinds of those before it, which a variable hides.
    let is_plain =
        !matches!(function.name, "fill" | "diff" | "capture") || !matches!(call.arguments.first()?, Given::Computed);
    let outline = |given: &Given| match given {
        Given::Map(entries) => entries.iter().map(|(key, _)| (key.clone(), Value::Null)).collect(),
        other => other.value().unwrap_or_default(),
    };
    let outlines: Vec<Value> = call.arguments.iter().map(outline).collect();
    let place = if is_plain { positional_count(function, &outlines) } else { outlines.len().max(2) - 1 };
    let (options, given) = (function.options(), outlines.get(place)?.as_object()?);
    let key = given.keys().find(|key| !options.contains(&key.as_str()))?;
    let message = format!("`{key}` is not an option of {}; {}", function.name, did_you_mean(key, &options));
    Some(Remark::new("unknown_option", message, None))
}

fn wrong_arguments(function: &Function, call: &Call) -> Option<Remark> {
    let given: Vec<Value> = call.arguments.iter().map(Given::value).collect::<Option<_>>()?;
    let message = parse_step(function, &given, Site::default()).err()?;
    Some(Remark::new("wrong_arguments", message, None))
}
