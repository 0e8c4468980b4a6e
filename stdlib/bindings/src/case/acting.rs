//! Running the calls that an agent chooses, or that memory has kept of one.

use std::time::Duration;

use rhai::{Dynamic, Engine};
use serde_json::Value;
use truetap_agent::{Hands, ReadyMoves, STORED_CALLS};
use truetap_evidence::Failure;
use truetap_steps::Tester;
use truetap_types::{Site, Target};

use super::host::Host;
use crate::arguments::{from_json, to_json};
use crate::engine::{Raised, bare_engine};
use crate::functions::function;
use crate::primitives::parse_step;

struct Actor<'a> {
    host: &'a Host,
    engine: &'a Engine,
    site: &'a Site,
}

fn filled_in(value: Value, fill_in: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => fill_in(&text).into(),
        Value::Array(items) => items.into_iter().map(|it| filled_in(it, fill_in)).collect(),
        Value::Object(map) => Value::Object(map.into_iter().map(|(key, it)| (key, filled_in(it, fill_in))).collect()),
        other => other,
    }
}

/// Its arguments are read by an engine that has none of Truetap's functions.
fn parts_of(call: &str) -> Option<(&str, Value)> {
    let (name, arguments) = call.strip_suffix(')')?.split_once('(').filter(|(name, _)| STORED_CALLS.contains(name))?;
    Some((name, to_json(&bare_engine().eval_expression::<Dynamic>(&format!("[{arguments}]")).ok()?).ok()?))
}

impl Actor<'_> {
    fn run(&self, name: &str, arguments: &[Value]) -> Raised<()> {
        let Actor { host, engine, site } = *self;
        let first = arguments.first().and_then(Value::as_str).unwrap_or_default();
        match (name, function(name).filter(|it| it.is_step())) {
            (_, Some(function)) => {
                let step = parse_step(function, arguments, site.clone())
                    .map_err(|why| host.fail(Failure::script(why).at(site)))?;
                host.with_tester(|tester| tester.set_acting(true));
                let ran = host.run(engine, &step, None);
                host.with_tester(|tester| tester.set_acting(false));
                ran.map(drop)
            }
            ("go_to", _) => {
                let params = arguments.get(1).and_then(|it| from_json(it.clone()).try_cast());
                host.go_to(engine, first, params, site).map(drop)
            }
            _ => {
                let adaptation = host.adaptation.lock();
                let (hook, known) = match name {
                    "sign_in" => (&adaptation.on_login, &adaptation.accounts),
                    _ => (&adaptation.on_region, &adaptation.regions),
                };
                let found = hook.clone().zip(known.get(first).cloned());
                drop(adaptation);
                let what = format!("{name}({first:?})");
                let (hook, details) =
                    found.ok_or_else(|| host.fail(Failure::script(format!("adapt/ can't {what}")).at(site)))?;
                host.adapt(what.clone(), &what, || hook.offer(engine, details)).map(drop)
            }
        }
    }
}

impl Hands for Actor<'_> {
    fn with_tester<T>(
        &self,
        work: impl AsyncFnOnce(&mut Tester) -> Result<T, Box<Failure>>,
    ) -> Result<T, Box<Failure>> {
        self.host.drive(self.engine, work)
    }

    fn perform(&self, call: &str, fill_in: &dyn Fn(&str) -> String) -> Result<(), Box<Failure>> {
        let unreadable = || Failure::script(format!("`{call}` is not a step that act can take")).at(self.site);
        let ran = match parts_of(call).map(|(name, arguments)| (name, filled_in(arguments, fill_in))) {
            Some((name, Value::Array(arguments))) => self.run(name, &arguments),
            _ => Err(self.host.fail(unreadable())),
        };
        ran.map_err(|_| {
            self.host.with_tester(|it| it.log().failure().cloned()).flatten().unwrap_or_else(unreadable).into()
        })
    }

    fn resume(&self) {
        self.host.resume_for(Duration::ZERO);
    }

    fn ready_moves(&self) -> ReadyMoves {
        let adaptation = self.host.adaptation.lock();
        let (library, own) = (&adaptation.library, &adaptation.persona);
        // Another case may be holding an exclusive account.
        let is_free = |name: &&String| {
            let account = library.persona(Some(name), &[], None).ok().and_then(|it| it.account);
            adaptation.on_login.is_some() && own.account.is_none() && account.is_some_and(|it| !it.exclusive)
        };
        let may_switch = adaptation.on_region.is_some() && own.region.is_none();
        ReadyMoves {
            entries: adaptation.entry_names(),
            accounts: adaptation.accounts.keys().filter(is_free).cloned().collect(),
            regions: adaptation.regions.keys().filter(|_| may_switch).cloned().collect(),
        }
    }

    fn groups(&self) -> Vec<String> {
        self.host.groups.lock().clone()
    }
}

impl Host {
    pub fn act(&self, engine: &Engine, goal: &str, site: &Site) -> Raised<Dynamic> {
        self.groups.lock().push(format!("act({})", Target::Words(goal.to_owned())));
        let ended = truetap_agent::act(goal, site, &Actor { host: self, engine, site });
        self.groups.lock().pop();
        ended.map(Dynamic::from).map_err(|failure| self.fail(failure.at(site)))
    }
}
