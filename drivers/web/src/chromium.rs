//! One browser for a whole run, with a fresh context for each case.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use async_trait::async_trait;
use chromiumoxide_cdp::cdp::browser_protocol::browser::GetVersionParams;
use chromiumoxide_cdp::cdp::browser_protocol::target::CreateBrowserContextParams;
use parking_lot::Mutex;
use serde::Deserialize;
use truetap_driver::{Driver, DriverError, DriverResult, Events, Platform, Profile};

use crate::connection::{Connection, Listener, Notification};
use crate::driver::WebDriver;
use crate::launch::{LaunchOptions, Process, launch};
use crate::session::{Attached, Session, attach_to_new_targets, browser_gone};

const START_PATIENCE: Duration = Duration::from_secs(30);

/// The web platform. A browser that has died is started again for the next case.
pub struct Chromium {
    options: LaunchOptions,
    running: tokio::sync::Mutex<Option<Running>>,
}

struct Running {
    process: Process,
    connection: Arc<Connection>,
    router: Arc<Router>,
    version: Version,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    product: String,
    user_agent: String,
}

impl Chromium {
    pub fn new(options: LaunchOptions) -> Chromium {
        Chromium { options, running: tokio::sync::Mutex::default() }
    }

    /// The browser's name and version. Starts it, if need be.
    pub async fn version(&self) -> DriverResult<String> {
        Ok(self.connect().await?.2.product)
    }

    async fn connect(&self) -> DriverResult<(Arc<Connection>, Arc<Router>, Version)> {
        let mut slot = self.running.lock().await;
        let running = match slot.take().filter(|running| running.connection.is_open()) {
            Some(running) => running,
            None => self.launch().await?,
        };
        let running = slot.insert(running);
        Ok((running.connection.clone(), running.router.clone(), running.version.clone()))
    }

    async fn launch(&self) -> DriverResult<Running> {
        let (mut process, commands, messages) = launch(&self.options)?;
        let connection = Connection::new(commands);
        let router = Arc::new(Router { connection: connection.clone(), routes: Mutex::default() });
        tokio::spawn(connection.clone().read(messages, router.clone()));
        attach_to_new_targets(&connection, "");
        match tokio::time::timeout(START_PATIENCE, connection.send("", GetVersionParams {}).reply()).await {
            Ok(Ok(version)) => Ok(Running { process, connection, router, version }),
            _ => Err(DriverError::Unavailable(format!("the browser did not start: {}", process.last_words()))),
        }
    }
}

#[async_trait]
impl Platform for Chromium {
    fn name(&self) -> &'static str {
        "web"
    }

    async fn start(&self) -> DriverResult<()> {
        self.connect().await.map(drop)
    }

    async fn open(&self, profile: &Profile) -> DriverResult<(Box<dyn Driver>, Events)> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            browser_context_id: String,
        }

        let (connection, router, version) = self.connect().await?;
        let creating = connection.send("", CreateBrowserContextParams::default()).reply::<Created>();
        let Ok(Ok(Created { browser_context_id })) = tokio::time::timeout(START_PATIENCE, creating).await else {
            self.stop().await;
            return Err(browser_gone());
        };
        let (session, events) = Session::new(connection, browser_context_id.clone(), profile, &version.user_agent);
        router.add(browser_context_id, Arc::downgrade(&session));
        Ok((Box::new(WebDriver::open(session).await?), events))
    }

    async fn stop(&self) {
        if let Some(running) = self.running.lock().await.take() {
            running.process.end().await;
        }
    }
}

/// Hands each event to the case that it concerns.
struct Router {
    connection: Arc<Connection>,
    /// By the id of a browser context, or of a DevTools session in one.
    routes: Mutex<HashMap<String, Weak<Session>>>,
}

impl Router {
    fn add(&self, id: String, session: Weak<Session>) {
        let mut routes = self.routes.lock();
        routes.retain(|_, session| session.strong_count() > 0);
        routes.insert(id, session);
    }

    fn find(&self, id: &str) -> Option<Arc<Session>> {
        self.routes.lock().get(id)?.upgrade()
    }

    fn all(&self) -> Vec<Arc<Session>> {
        let routes = self.routes.lock();
        routes.iter().filter_map(|(id, session)| session.upgrade().filter(|session| session.context == *id)).collect()
    }
}

impl Listener for Router {
    fn notify(&self, event: &Notification) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Detached {
            session_id: String,
        }

        match event.method {
            "Target.attachedToTarget" => {
                let Some(attached) = event.params::<Attached>() else { return };
                match self.find(event.session).or_else(|| self.find(&attached.target_info.browser_context_id)) {
                    Some(session) => {
                        self.add(attached.session_id.clone(), Arc::downgrade(&session));
                        session.attached(attached);
                    }
                    None => attached.release(&self.connection),
                }
            }
            "Target.detachedFromTarget" => {
                let Some(Detached { session_id }) = event.params() else { return };
                if let Some(session) = self.find(&session_id) {
                    session.detached(&session_id);
                }
                self.connection.abandon(&session_id);
            }
            "Browser.downloadWillBegin" | "Browser.downloadProgress" => {
                self.all().iter().for_each(|session| session.handle(event));
            }
            _ => self.find(event.session).iter().for_each(|session| session.handle(event)),
        }
    }

    fn disconnected(&self) {
        self.all().iter().for_each(|session| session.fail(browser_gone()));
    }
}
