//! Knowing beforehand which cases need a secret that is not set, so that only those are excluded.

use rhai::Dynamic;
use truetap_evidence::{Failure, Reason};

use super::Library;
use crate::arguments::to_json;
use crate::functions::Aliases;
use crate::kept::Kept;
use crate::scripts::Reached;

const OPENING: &str = "⟦missing secret ";
const CLOSING: char = '⟧';

/// What a file's top level gets for a secret that is not set. Whatever is made from it carries the name along.
pub(crate) fn stand_in(name: &str) -> String {
    format!("{OPENING}{name}{CLOSING}")
}

/// The name of the first secret whose stand-in is somewhere in a value.
pub(crate) fn stood_in_for(value: &Dynamic) -> Option<String> {
    let text = to_json(value).ok()?.to_string();
    Some(text.split_once(OPENING)?.1.split_once(CLOSING)?.0.to_owned())
}

pub(crate) fn not_set(name: &str) -> Failure {
    Failure::new(Reason::Precondition, format!("the secret {name} is not set"))
        .help("export it as an environment variable")
}

impl Library {
    /// A secret that is not set, and that a closure has captured or is sure to ask for. A call that only may happen is
    /// left for the run to find.
    pub(super) fn secret_lacked_by(&self, file: &str, kept: &Kept, aliases: &Aliases) -> Option<String> {
        let asked = || {
            self.scripts.find_call((file, kept.closure.fn_name()), aliases, Reached::Certainly, |function, call| {
                call.text(0).filter(|name| function == "secret" && self.inputs.secret(name).is_none())
            })
        };
        kept.closure.iter_curry().find_map(stood_in_for).or_else(asked)
    }
}
