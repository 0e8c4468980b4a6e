//! Opening an address, going back and reloading.

use std::time::{Duration, Instant};

use chromiumoxide_cdp::cdp::browser_protocol::page;
use serde::Deserialize;
use serde::de::IgnoredAny;
use truetap_driver::{DriverError, DriverResult, Navigation};

use super::WebDriver;
use crate::session::Load;

/// After the server's answer: the page script starts by itself within 10 s, unless the page is frozen.
const LOADING_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct History {
    current_index: usize,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: i64,
    url: String,
}

impl WebDriver {
    pub(super) async fn go(&self, navigation: &Navigation, patience: Duration) -> DriverResult<Option<u16>> {
        let session = &self.session;
        self.begin_action().await?;
        let tab = session.tab()?;
        let expect = || {
            let mut state = session.state.lock();
            state.frame(&tab.target).load = Load::Expected(Instant::now());
            state.tab_mut(&tab.target).into_iter().for_each(|tab| (tab.status, tab.load_error) = (None, None));
        };
        let (url, call) = match navigation {
            Navigation::Open(url) => {
                expect();
                (url.clone(), session.send_to_tab(page::NavigateParams::new(url))?)
            }
            Navigation::Reload => {
                expect();
                (tab.url.clone(), session.send_to_tab(page::ReloadParams::default())?)
            }
            Navigation::Back => {
                let mut history: History =
                    session.reply(session.send_to_tab(page::GetNavigationHistoryParams {})?).await?;
                history.entries.truncate(history.current_index);
                let Some(Entry { id, url }) = history.entries.pop().filter(|entry| entry.url != "about:blank") else {
                    return Err(DriverError::Refused("there is no earlier page to go back to".to_owned()));
                };
                expect();
                (url, session.send_to_tab(page::NavigateToHistoryEntryParams::new(id))?)
            }
        };

        let left = session.until(|state| (!state.frame(&tab.target).is_leaving()).then_some(()));
        let answered = async {
            if let Err(crate::connection::CallError::Rejected(why)) = call.reply::<IgnoredAny>().await {
                return Err(DriverError::Refused(format!("can't open {url}: {why}")));
            }
            left.await
        };
        let Ok(outcome) = tokio::time::timeout(patience, answered).await else {
            session.finish([session.send_to_tab(page::StopLoadingParams {})?]).await?;
            return Err(DriverError::Unanswered(format!("{url} gave no answer in {} s", patience.as_secs_f32())));
        };
        outcome?;
        let ready =
            tokio::time::timeout(LOADING_PATIENCE.max(patience), session.until(|state| state.is_ready().then_some(())));
        ready.await.map_err(|_| {
            let frozen = DriverError::Frozen(format!("{url} froze while it loaded"));
            session.fail(frozen.clone());
            frozen
        })??;

        let tab = session.tab()?;
        match tab.load_error {
            // An error status with no body has the browser's own error page too.
            Some(error) if tab.status.is_none() => {
                Err(DriverError::Unreachable(format!("can't reach {url}: {}", explain(&error))))
            }
            _ => Ok(tab.status),
        }
    }
}

fn explain(error: &str) -> String {
    let cause = match error.trim_start_matches("net::ERR_") {
        "CONNECTION_REFUSED" => "the connection was refused",
        "NAME_NOT_RESOLVED" => "no such host is known",
        "CONNECTION_RESET" | "CONNECTION_CLOSED" | "EMPTY_RESPONSE" => "the connection was dropped",
        "TOO_MANY_REDIRECTS" => "it redirects in a loop",
        "UNSAFE_PORT" => "browsers refuse that port",
        code if code.starts_with("CERT_") => "its certificate is not trusted",
        _ => return error.to_owned(),
    };
    format!("{cause} ({error})")
}
