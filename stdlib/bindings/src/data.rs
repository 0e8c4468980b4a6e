//! The functions that give a script values without touching the device.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use rhai::{Dynamic, Engine, ImmutableString, NativeCallContext};
use truetap_evidence::{Failure, Reason, Secrets};

use crate::arguments::from_json;
use crate::engine::{Raised, call_site, raise};
use crate::missing_secrets::{not_set, stand_in};

const UNIQUE_LENGTH: usize = 10;

/// What a run gives its scripts.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    pub params: BTreeMap<String, String>,
    pub secrets: Secrets,
}

impl Inputs {
    /// Reads a secret from the environment. From then on it is masked.
    pub fn secret(&self, name: &str) -> Option<String> {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty())?;
        self.secrets.add(&value);
        Some(value)
    }
}

/// At a file's top level a missing secret is no error: it must stop the cases that need it, not the whole file.
pub(crate) fn register_data(
    engine: &mut Engine,
    inputs: &Inputs,
    file: &str,
    is_top_level: impl Fn() -> bool + Send + Sync + 'static,
) {
    let inputs = Arc::new(inputs.clone());
    let (given, own_file) = (inputs.clone(), file.to_owned());
    engine.register_fn("param", move |context: NativeCallContext, name: &str| -> Raised<String> {
        let missing = Failure::new(Reason::Precondition, format!("the parameter {name:?} is not set"));
        given.params.get(name).cloned().ok_or_else(|| {
            let help = format!("pass --param {name}=…, or set it under [params] in truetap.toml");
            raise(missing.help(help).at(&call_site(&context, &own_file)))
        })
    });
    let given = inputs.clone();
    engine.register_fn("param", move |name: &str, otherwise: Dynamic| {
        given.params.get(name).cloned().map_or(otherwise, Dynamic::from)
    });
    let file = file.to_owned();
    engine.register_fn("secret", move |context: NativeCallContext, name: &str| -> Raised<String> {
        let value = inputs.secret(name).or_else(|| is_top_level().then(|| stand_in(name)));
        value.ok_or_else(|| raise(not_set(name).at(&call_site(&context, &file))))
    });

    engine.register_fn("unique", |word: ImmutableString| {
        let digits = std::iter::successors(Some(RandomState::new().hash_one(word.as_str())), |rest| Some(rest / 36));
        format!(
            "{word}-{}",
            digits.take(UNIQUE_LENGTH).filter_map(|rest| char::from_digit((rest % 36) as u32, 36)).collect::<String>()
        )
    });
    engine.register_fn("json", |text: &str| -> Raised<Dynamic> {
        serde_json::from_str(text).map(from_json).map_err(|error| format!("that is not JSON: {error}").into())
    });
}
