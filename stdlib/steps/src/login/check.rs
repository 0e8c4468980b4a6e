//! Saving a login, and checking it before another case uses it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use truetap_driver::{Depth, Navigation, Stored};
use truetap_evidence::{Failure, Reason};
use truetap_types::Site;

use super::proof::Words;
use crate::Tester;
use crate::failures::{Outcome, Stop};

/// How servers say that a session is not signed in, or has run out.
const REFUSALS: [u16; 4] = [401, 403, 419, 440];

/// The browser as `on_login` left it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Login {
    stored: Stored,
    /// What its page showed.
    member: Words,
    /// What a guest gets at that address, once a case has looked.
    guest: Option<Words>,
    /// The process that made it.
    pub(super) maker: u32,
    /// A digest of each secret that had been read when it was made, by name.
    pub secrets: BTreeMap<String, u64>,
}

impl Tester {
    /// What a login depends on, besides scripts.
    pub fn login_scope(&self) -> String {
        // Pages are compared by their words, which differ with the viewport.
        let site = self.setup.base_url.as_ref().map(url::Url::as_str);
        format!("{:?}", (self.platform, site, self.profile.touch, self.profile.viewport))
    }

    /// `None` if it can't be saved whole.
    pub async fn save_login(&mut self) -> Result<Option<Login>, Box<Failure>> {
        self.begin_interval();
        let saved = async {
            let (Some(member), Some(browser)) = (self.settled_words().await?, self.driver.browser()) else {
                return Outcome::Ok(None);
            };
            let stored = browser.stored().await?.filter(|stored| stored.address.starts_with("http"));
            let maker = std::process::id();
            Ok(stored.map(|stored| Login { stored, member, guest: None, maker, secrets: BTreeMap::new() }))
        };
        saved.await.map_err(|stop| stop.0)
    }

    /// Returns whether the browser is now signed in. If not, it is as it was.
    pub async fn resume_login(
        &mut self,
        login: &mut Login,
        account: &str,
        site: &Site,
        groups: &[String],
    ) -> Result<bool, Box<Failure>> {
        self.open_step("reuse_login", &format!("reuse_login({account:?})"), site, groups);
        let holds = self.try_login(login).await.map_err(|stop| stop.0)?;
        // A guest's visit and a stale login bring errors that are not the product's.
        self.traffic.forget_step(self.step_index());
        self.step().message = Some(match holds {
            true => format!("{} shows what it showed after signing in", self.address),
            false => "an earlier login no longer shows as signed in, so on_login runs again".to_owned(),
        });
        (self.step().skipped, self.last.held_before) = (!holds, None);
        self.close_step(true);
        self.frame_step();
        Ok(holds)
    }

    async fn try_login(&mut self, login: &mut Login) -> Outcome<bool> {
        let Some(before) = self.browser()?.stored().await? else { return Ok(false) };
        let holds = match self.check_login(login).await {
            // A stale login can even make a page redirect for ever.
            Err(Stop(failure)) if failure.reason != Reason::Crash => false,
            checked => checked?,
        };
        if !holds {
            self.browser()?.restore(&before, self.setup.timeout).await?;
            self.absorb();
        }
        Ok(holds)
    }

    async fn check_login(&mut self, login: &mut Login) -> Outcome<bool> {
        if login.guest.is_none() {
            self.driver.navigate(&Navigation::Open("about:blank".to_owned()), self.setup.timeout).await?;
            self.driver.navigate(&Navigation::Open(login.stored.address.clone()), self.setup.timeout).await?;
            let words = self.settled_words().await?;
            // Beside a server's error, any page would look like a member's.
            let has_failed = self.traffic.statuses_in(self.step_index()).any(|status| status >= 500);
            login.guest = words.filter(|_| !has_failed);
        }
        self.traffic.forget_step(self.step_index());
        self.browser()?.restore(&login.stored, self.setup.timeout).await?;
        let (Some(shown), Some(guest)) = (self.settled_words().await?, &login.guest) else { return Ok(false) };
        let was_refused = self.traffic.statuses_in(self.step_index()).any(|status| REFUSALS.contains(&status));
        Ok(self.address == login.stored.address && !was_refused && shown.are_a_members(&login.member, guest))
    }

    async fn settled_words(&mut self) -> Outcome<Option<Words>> {
        self.absorb();
        self.current.renew();
        self.last.at = std::time::Instant::now();
        if self.settle_briefly().await?.iter().any(|work| work.is_sending()) {
            return Ok(None);
        }
        self.observe(Depth::Thorough).await?;
        Ok(Some(Words::of(self.screen.lines().iter().map(|line| line.text.as_str()))))
    }
}
