//! The functions that give a script values without touching the device.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use rhai::{Dynamic, Engine, ImmutableString};
use truetap_evidence::{Failure, Reason, Secrets};

use crate::arguments::from_json;
use crate::engine::{Raised, raise};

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

/// While a file is only being listed, a missing secret is empty: it must stop the cases that need it, not the run.
pub(crate) fn register_data(engine: &mut Engine, inputs: &Inputs, is_listing: bool) {
    let inputs = Arc::new(inputs.clone());
    let given = inputs.clone();
    engine.register_fn("param", move |name: &str| -> Raised<String> {
        let missing = Failure::new(Reason::Precondition, format!("the parameter {name:?} is not set"));
        given.params.get(name).cloned().ok_or_else(|| {
            raise(missing.help(format!("pass --param {name}=…, or set it under [params] in truetap.toml")))
        })
    });
    let given = inputs.clone();
    engine.register_fn("param", move |name: &str, otherwise: Dynamic| {
        given.params.get(name).cloned().map_or(otherwise, Dynamic::from)
    });
    engine.register_fn("secret", move |name: &str| -> Raised<String> {
        let missing = Failure::new(Reason::Precondition, format!("the secret {name} is not set"))
            .help("export it as an environment variable");
        inputs.secret(name).or(is_listing.then(String::new)).ok_or_else(|| raise(missing))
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
