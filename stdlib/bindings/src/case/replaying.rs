//! Beginning a case's replay before its hooks, which would otherwise need the servers that it does without.

use truetap_types::{Action, Site, Step};

use super::stage::Stage;
use crate::engine::Raised;
use crate::functions::{Aliases, function};
use crate::kept::Kept;
use crate::loading::Declared;
use crate::primitives::parse_step;
use crate::scripts::{Call, Given, Reached};

/// A `replay` that the case is sure to come to.
pub(super) struct Foreseen {
    step: Step,
    /// The run asks for it, and the script doesn't.
    is_implied: bool,
}

fn replay_step(arguments: &[serde_json::Value], site: &Site) -> Option<Step> {
    parse_step(function("replay")?, arguments, site.clone()).ok()
}

impl Stage {
    pub fn foresee_replay<'a>(
        &self,
        test: &Declared,
        closures: impl Iterator<Item = &'a Kept> + Clone,
        aliases: &Aliases,
    ) -> Option<Foreseen> {
        let library = self.host.adaptation.lock().library.clone();
        let find = |reached| {
            let arguments = |name: &str, call: &Call| {
                (name == "replay").then(|| call.arguments.iter().map(Given::value).collect::<Option<Vec<_>>>())
            };
            closures.clone().find_map(|it| {
                library.scripts.find_call((&test.file, it.closure.fn_name()), aliases, reached, arguments)
            })
        };
        match find(Reached::Possibly) {
            Some(_) => {
                Some(Foreseen { step: replay_step(&find(Reached::Certainly)??, &test.site)?, is_implied: false })
            }
            None if self.host.with_tester(|tester| tester.replays_by_default())? => {
                Some(Foreseen { step: replay_step(&[], &test.site)?, is_implied: true })
            }
            None => None,
        }
    }

    /// Returns whether the hooks are being recorded or replayed, so that no login can be reused or left.
    pub fn replay_hooks(&self, replay: Option<&Foreseen>, has_own_hooks: bool) -> Raised<bool> {
        let adaptation = self.host.adaptation.lock();
        let (persona, passwords) = (adaptation.persona.clone(), adaptation.passwords.clone());
        drop(adaptation);
        let has_hooks = has_own_hooks || persona.account.is_some() || persona.region.is_some();
        let begun = self.host.drive(&self.engine, async |tester| {
            tester.note_account_passwords(passwords);
            if let Some(Step { action: Action::Replay(call), site, .. }) =
                replay.map(|it| &it.step).filter(|_| has_hooks || tester.replays_by_default())
            {
                tester.replay_hooks(call, site).await?;
            }
            Ok(tester.needs_whole_hooks())
        });
        begun.map_err(|failure| self.host.fail(*failure))
    }

    pub fn end_hooks(&self, replay: Option<&Foreseen>) -> Raised<()> {
        let ended = self.host.drive(&self.engine, async |tester| tester.end_hooks().await);
        ended.map_err(|failure| self.host.fail(*failure))?;
        self.host.groups.lock().clear();
        replay.filter(|it| it.is_implied).map_or(Ok(()), |it| self.host.run(&self.engine, &it.step, None).map(drop))
    }
}
