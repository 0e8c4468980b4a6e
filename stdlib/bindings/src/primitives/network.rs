//! The calls that send and answer requests.

use serde_json::{Map, Value};
use truetap_types::{Action, HttpCall, ReplayCall};

use super::call::Call;
use crate::arguments::{Argument, Parsed, is_closure, text_pairs, written};

impl Call<'_> {
    pub(super) fn http(&mut self) -> Parsed<HttpCall> {
        let (mut headers, query) =
            (text_pairs(self.options.take("headers")?)?, text_pairs(self.options.take("query")?)?);
        let json = self.options.take::<Value>("json")?.map(|json| (json.to_string(), "application/json"));
        let form = self.options.take("form")?.map(|form| text_pairs(Some(form))).transpose()?;
        let form = form.map(|pairs| {
            (
                url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish(),
                "application/x-www-form-urlencoded",
            )
        });
        let mut bodies = [json, form, self.options.take("body")?.map(|body| (body, "text/plain; charset=utf-8"))]
            .into_iter()
            .flatten();
        let body = bodies.next();
        if bodies.next().is_some() {
            return Err("give only one of `json`, `form` and `body`".to_owned());
        }
        let is_typed = headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        headers.extend(
            body.as_ref().filter(|_| !is_typed).map(|(_, kind)| ("content-type".to_owned(), (*kind).to_owned())),
        );
        Ok(HttpCall { method: self.get(0)?, address: self.get(1)?, headers, query, body: body.map(|(body, _)| body) })
    }

    pub(super) fn replay(&mut self) -> Parsed<ReplayCall> {
        let falls_through = match self.options.take::<String>("miss")?.as_deref() {
            None | Some("abort") => false,
            Some("network") => true,
            Some(other) => return Err(format!("`miss` must be \"abort\" or \"network\", not {other:?}")),
        };
        let (url, ignore) = (self.options.take("url")?, self.options.take("ignore")?.unwrap_or_default());
        let mut is_on = |part| self.options.take(part).map(|on| on.unwrap_or(true));
        Ok(ReplayCall {
            network: is_on("network")?,
            cookies: is_on("cookies")?,
            storage: is_on("storage")?,
            clock: is_on("clock")?,
            random: is_on("random")?,
            viewport: is_on("viewport")?,
            file: self.arguments.first().map(|file| String::parse(file, "replay's file")).transpose()?,
            url,
            falls_through,
            ignore,
        })
    }

    pub(super) fn mock(&mut self) -> Parsed<Action> {
        let mut rule = Map::new();
        for key in ["times", "optional", "contract", "messages"] {
            rule.extend(self.options.take::<Value>(key)?.map(|value| (key.to_owned(), value)));
        }
        let reply = match &self.arguments[1] {
            closure if is_closure(closure) => None,
            Value::Object(reply) => Some(reply.clone().into_iter().chain(rule.clone()).collect::<Map<_, _>>().into()),
            other => {
                return Err(format!(
                    "mock's reply must be a map such as #{{ json: [] }}, or a closure, not {}",
                    written(other)
                ));
            }
        };
        Ok(Action::Mock { pattern: self.get(0)?, reply, options: rule.into() })
    }
}
