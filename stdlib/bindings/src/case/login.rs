//! Signing a case in: with a login that an earlier case has left, or by `on_login`.

use std::sync::atomic::Ordering;

use rhai::Dynamic;
use truetap_evidence::Failure;
use truetap_steps::{Login, Logins, Tester};

use super::stage::Stage;
use crate::adaptation::Persona;
use crate::arguments::to_json;
use crate::engine::Raised;
use crate::kept::Kept;
use crate::loading::digest;

/// What these steps set up is no part of what a browser stores.
const LASTING_STEPS: [&str; 5] = ["mock", "replay", "set_clock", "on_dialog", "resize"];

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
        let (details, is_usual) = (adaptation.account.clone(), !adaptation.overrides_an_entry());
        drop(adaptation);
        // The hook may use a unique value that was made before it, and which the next case will not have.
        let is_usual = is_usual && self.values.uniques_made.load(Ordering::Relaxed) == 0;
        let key = self.login_key();
        let logins = logins.filter(|logins| account.reuse_login && is_usual && logins.is_worth_trying(key));

        let login = self.host.adapt("on_login".to_owned(), &format!("on_login for {:?}", account.name), || {
            let mut login = match logins {
                Some(logins) => self.reuse_login(logins, key, &account.name, &hook)?,
                None => None,
            };
            if login.is_none() && self.run_on_login(&hook, details)? && logins.is_some() {
                login = self.save_login()?;
            }
            Ok(login)
        })?;
        Ok(login.map(|login| Held { key, login }))
    }

    /// Cases may share a login only if they would have made it in the same way.
    fn login_key(&self) -> u64 {
        let device = self.host.with_tester(|tester| tester.login_scope());
        let adaptation = self.host.adaptation.lock();
        let (library, Persona { account, region }) = (&adaptation.library, &adaptation.persona);
        // A loop declares many accounts or regions with the same code.
        let names = (account.as_ref().map(|it| &it.name), region.as_ref().map(|it| &it.name));
        let details = written_out(&[adaptation.account.clone(), adaptation.region.clone()]);
        digest((library.digest_of_persona(&adaptation.persona), names, details, &library.inputs.params, device))
    }

    fn digest_of_secret(&self, name: &str) -> u64 {
        digest(self.values.inputs.secret(name))
    }

    fn reuse_login(
        &self,
        logins: &Logins,
        key: u64,
        account: &str,
        hook: &Kept,
    ) -> Result<Option<Login>, Box<Failure>> {
        let has_same_secrets =
            |login: &Login| login.secrets.iter().all(|(name, it)| self.digest_of_secret(name) == *it);
        let Some(mut login) = logins.take(key).filter(has_same_secrets) else { return Ok(None) };
        let groups = self.host.groups.lock().clone();
        let check = async |tester: &mut Tester| tester.resume_login(&mut login, account, &hook.site, &groups).await;
        let holds = self.host.drive(&self.engine, check)?;
        logins.note_check(key, &login, holds);
        Ok(holds.then_some(login))
    }

    fn save_login(&self) -> Result<Option<Login>, Box<Failure>> {
        let Some(mut login) = self.host.drive(&self.engine, async |tester| tester.save_login().await)? else {
            return Ok(None);
        };
        let names = self.values.secrets_read.lock();
        login.secrets = names.iter().map(|name| (name.clone(), self.digest_of_secret(name))).collect();
        Ok(Some(login))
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
