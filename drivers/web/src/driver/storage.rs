//! Reading and replacing what a context stores for its page.

use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::page;
use serde::Deserialize;
use serde_json::{Value, json};
use truetap_driver::{Belongings, Browser, Cookie, DriverError, DriverResult, Navigation, Stored};

use super::WebDriver;
use crate::page_script;
use crate::session::Added;

#[derive(Deserialize)]
struct Jar<T> {
    cookies: Vec<T>,
}

#[derive(Deserialize, Default)]
struct Areas {
    origin: String,
    areas: Vec<Vec<(String, String)>>,
}

impl WebDriver {
    async fn ask_context<T: serde::de::DeserializeOwned>(&self, method: &str, mut params: Value) -> DriverResult<T> {
        params["browserContextId"] = self.session.context.clone().into();
        self.session.reply(self.session.connection.send_raw("", method, params)).await
    }

    pub(super) async fn read_stored(&self) -> DriverResult<Option<Stored>> {
        let storage = self.evaluate(&page_script::storage("readStorage()")).await?;
        let Jar::<Value> { mut cookies } = self.ask_context("Storage.getCookies", json!({})).await?;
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

    pub(super) async fn read_belongings(&self) -> DriverResult<Belongings> {
        let storage = self.evaluate(&page_script::storage("readStorage()")).await?;
        let Areas { origin, areas } = serde_json::from_value(storage).unwrap_or_default();
        let mut areas = areas.into_iter().map(|area| area.into_iter().collect());
        let (local_storage, session_storage) = (areas.next().unwrap_or_default(), areas.next().unwrap_or_default());
        let Jar { cookies } = self.ask_context("Storage.getCookies", json!({})).await?;
        Ok(Belongings { cookies, origin, local_storage, session_storage })
    }

    pub(super) async fn write_belongings(&self, belongings: &Belongings) -> DriverResult<()> {
        let Belongings { cookies, origin, local_storage, session_storage } = belongings;
        let Jar::<Cookie> { cookies: held } = self.ask_context("Storage.getCookies", json!({})).await?;
        let is_lacked = |new: &&Cookie| !held.iter().any(|it| (&it.name, &it.domain) == (&new.name, &new.domain));
        for Cookie { name, value, domain, path, secure, http_only, same_site } in cookies.iter().filter(is_lacked) {
            let mut cookie = json!({ "name": name, "value": value, "domain": domain, "path": path, "secure": secure });
            cookie["httpOnly"] = json!(http_only);
            same_site.iter().for_each(|rule| cookie["sameSite"] = json!(rule));
            // One by one, since a cookie that is refused on today's host would take the others with it.
            match self.ask_context::<Value>("Storage.setCookies", json!({ "cookies": [cookie] })).await {
                Err(DriverError::Refused(_)) | Ok(_) => {}
                Err(error) => return Err(error),
            }
        }
        if local_storage.is_empty() && session_storage.is_empty() {
            return Ok(());
        }
        let script = page_script::storage(&format!(
            "addToStorage({}, {})",
            json!(origin),
            json!([local_storage, session_storage])
        ));
        if self.evaluate(&script).await? != true {
            self.session.run_on_first_page_of(origin, script);
        }
        self.catch_up().await
    }
}
