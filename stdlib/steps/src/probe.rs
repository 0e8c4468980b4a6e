//! What an inspection with no script needs of a device.

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use truetap_driver::{Area, Interceptor, Request, Role, Routing, Selector};
use truetap_evidence::Failure;
use truetap_inspect::View;
use url::Url;

use crate::failures::{Outcome, Stop, unsupported};
use crate::{Control, Tester};

/// Keeps a page from sending what an inspection must not.
#[derive(Debug, Default)]
pub struct Fence {
    /// Nothing but GET is sent.
    stops_writes: bool,
    /// The only host that is asked anything.
    only_host: Option<String>,
    stopped: Mutex<Vec<String>>,
}

impl Fence {
    pub fn new(stops_writes: bool, only_host: Option<String>) -> Fence {
        Fence { stops_writes, only_host, stopped: Mutex::default() }
    }

    pub(crate) fn keeps_out(&self, address: &str) -> bool {
        let host = Url::parse(address).ok().and_then(|url| url.host_str().map(str::to_owned));
        self.only_host.is_some() && host.is_some() && host != self.only_host
    }

    pub fn stops(&self, method: &str, address: &str) -> bool {
        (self.stops_writes && !matches!(method, "GET" | Request::SOCKET)) || self.keeps_out(address)
    }

    /// The method and URL of each request that it has stopped.
    pub fn stopped(&self) -> Vec<String> {
        self.stopped.lock().clone()
    }
}

#[async_trait]
impl Interceptor for Fence {
    async fn intercept(&self, request: Request) -> Routing {
        if !self.stops(&request.method, &request.url) {
            return Routing::Pass;
        }
        self.stopped.lock().push(format!("{} {}", request.method, request.url));
        Routing::Abort
    }
}

impl Tester {
    /// It takes the place of any mocks. If it stops writes, dialogs are told no.
    pub async fn put_up(&mut self, fence: Arc<Fence>) -> Result<(), Box<Failure>> {
        let network = self.driver.network().ok_or_else(|| unsupported("way to stop requests").0)?;
        network.intercept(fence.clone()).await.map_err(|error| Stop::from(error).0)?;
        if fence.stops_writes {
            network.close_side_channels().await.map_err(|error| Stop::from(error).0)?;
            self.driver.browser().inspect(|browser| browser.answer_dialogs(false, None));
        }
        self.fence = Some(fence);
        Ok(())
    }

    /// Whether a control would do nothing even on a sound page, as a reset button does on an untouched form.
    pub async fn is_idle_by_nature(&self, control: &Control) -> bool {
        let Some(browser) = self.driver.browser() else { return false };
        let resets = browser.select(&Selector::Css("[type=reset i]".to_owned())).await;
        resets.is_ok_and(|resets| resets.contains(&control.element))
    }

    /// How many controls and items of lists the page now shows.
    pub fn choices_shown(&self) -> usize {
        let is_choice = |role: Role| role.is_control() || role == Role::ListItem;
        self.screen.elements().filter(|element| is_choice(element.role) && element.is_seen()).count()
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    /// Where the page's links lead, in its order.
    pub fn links(&self) -> Vec<Url> {
        let links = self.screen.elements().filter(|element| element.role == Role::Link);
        links.filter_map(|link| Url::parse(link.address.as_deref()?).ok()).collect()
    }

    /// The whole page, once it has come to rest.
    pub async fn whole_view(&mut self) -> Result<View, Box<Failure>> {
        self.begin_interval();
        let view: Outcome<View> = async {
            self.await_looks().await?;
            self.view(Area::FullPage).await
        }
        .await;
        view.map_err(|stop| stop.0)
    }
}
