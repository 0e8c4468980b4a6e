//! Reading and replacing what a context stores for its page.

use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::page;
use serde::Deserialize;
use serde_json::{Value, json};
use truetap_driver::{Browser, DriverError, DriverResult, Navigation, Stored};

use super::WebDriver;
use crate::page_script;

#[derive(Deserialize)]
struct Jar {
    cookies: Vec<Value>,
}

#[derive(Deserialize)]
struct Added {
    identifier: page::ScriptIdentifier,
}

impl WebDriver {
    async fn ask_context<T: serde::de::DeserializeOwned>(&self, method: &str, mut params: Value) -> DriverResult<T> {
        params["browserContextId"] = self.session.context.clone().into();
        self.session.reply(self.session.connection.send_raw("", method, params)).await
    }

    pub(super) async fn read_stored(&self) -> DriverResult<Option<Stored>> {
        let storage = self.evaluate(&page_script::storage("readStorage()")).await?;
        let Jar { mut cookies } = self.ask_context("Storage.getCookies", json!({})).await?;
        for cookie in cookies.iter_mut().filter(|cookie| cookie["session"] == true).filter_map(Value::as_object_mut) {
            cookie.remove("expires");
        }
        let (address, has_one_tab) = (self.session.tab()?.url, self.session.state.lock().tabs.len() == 1);
        Ok((has_one_tab && storage["isWhole"] == true).then_some(Stored { address, cookies, storage }))
    }

    pub(super) async fn write_stored(&self, stored: &Stored, patience: Duration) -> DriverResult<()> {
        match self.evaluate(&page_script::storage("clearStorage()")).await {
            // The page may be on its way elsewhere.
            Err(DriverError::Refused(_)) | Ok(_) => {}
            Err(error) => return Err(error),
        }
        // The page must not see the change, and an address that differs only after `#` would not load it anew.
        self.go(&Navigation::Open("about:blank".to_owned()), patience).await?;
        self.ask_context::<Value>("Storage.clearCookies", json!({})).await?;
        self.ask_context::<Value>("Storage.setCookies", json!({ "cookies": stored.cookies })).await?;

        let script = page::AddScriptToEvaluateOnNewDocumentParams::new(page_script::storage(&format!(
            "writeStorage({})",
            stored.storage
        )));
        let Added { identifier } = self.session.reply(self.session.send_to_tab(script)?).await?;
        let opened = self.go(&Navigation::Open(stored.address.clone()), patience).await;
        let removing = self.session.send_to_tab(page::RemoveScriptToEvaluateOnNewDocumentParams::new(identifier))?;
        self.session.finish([removing]).await?;
        opened.map(drop)
    }
}
