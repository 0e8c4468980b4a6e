//! Signing a case in: with a login that an earlier case has left, or by `on_login`.

use std::sync::atomic::Ordering;

use rhai::Dynamic;
use truetap_evidence::Failure;
use truetap_steps::{Login, Logins};

use super::stage::Stage;
use crate::arguments::to_json;
use crate::engine::Raised;
use crate::kept::Kept;
use crate::loading::digest;

/// What these steps set up is no part of what a browser stores.
const LASTING_STEPS: [&str; 4] = ["mock", "set_clock", "on_dialog", "resize"];

/// A login that a case holds, and may leave for the next.
pub(super) struct Held {
    pub key: u64,
    pub login: Login,
}

fn written_out(values: &[Dynamic]) -> Vec<Option<String>> {
    values.iter().map(|value| to_json(value).ok().map(|json| json.to_string())).collect()
}

impl Stage {
    pub fn sign_in(&self, logins: Option<&Logins>) -> Raised<Option<Held>> {
        let adaptation = self.host.adaptation.lock();
        let (Some(hook), Some(account)) = (adaptation.on_login.clone(), adaptation.persona.account.clone()) else {
            return Ok(None);
        };
        let (library, details) = (adaptation.library.clone(), adaptation.account.clone());
        let hooks = library.digest_of_persona(&adaptation.persona);
        drop(adaptation);
        let device = self.host.with_tester(|tester| tester.login_scope());
        let key = digest((hooks, written_out(std::slice::from_ref(&details)), &library.inputs.params, device));
        let logins = logins.filter(|logins| account.reuse_login && logins.is_worth_keeping(key));

        let login = self.host.adapt("on_login".to_owned(), &format!("on_login for {:?}", account.name), || {
            if let Some((logins, mut login)) = logins.and_then(|logins| Some((logins, logins.take(key)?))) {
                let groups = self.host.groups.lock().clone();
                let check = async |tester: &mut truetap_steps::Tester| {
                    tester.resume_login(&mut login, &account.name, &hook.site, &groups).await
                };
                let holds = self.host.drive(&self.engine, check)?;
                logins.note_check(key, &login, holds);
                if holds {
                    return Ok(Some(login));
                }
            }
            if !(self.run_on_login(&hook, details)? && logins.is_some()) {
                return Ok(None);
            }
            self.host.drive(&self.engine, async |tester| tester.save_login().await)
        })?;
        Ok(login.map(|login| Held { key, login }))
    }

    /// Returns whether all that the hook did lives on in what the browser stores.
    fn run_on_login(&self, hook: &Kept, account: Dynamic) -> Result<bool, Box<Failure>> {
        let traces = || (written_out(&hook.captured()), self.values.uniques_made.load(Ordering::Relaxed));
        let (before, first_step) = (traces(), self.host.with_tester(|tester| tester.log().steps.len()).unwrap_or(0));
        hook.offer(&self.engine, account).map(drop)?;
        let set_up_more = self.host.with_tester(|tester| {
            tester.log().steps[first_step..].iter().any(|step| LASTING_STEPS.contains(&step.kind.as_str()))
        });
        Ok(traces() == before && set_up_more == Some(false))
    }
}
