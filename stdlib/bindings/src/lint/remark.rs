//! One thing that `lint` has to say.

use truetap_evidence::Failure;

#[derive(Debug, Clone, PartialEq)]
pub struct Remark {
    /// A name for its kind, such as `unknown_function`.
    pub rule: &'static str,
    pub failure: Failure,
}

impl Remark {
    pub(super) fn new(rule: &'static str, message: String, help: Option<String>) -> Remark {
        Remark { rule, failure: Failure { help, ..Failure::script(message) } }
    }
}
