//! The one place where a script's thread crosses into the runtime.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rhai::{Dynamic, FnPtr, NativeCallContext};
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::sync::watch;
use truetap_evidence::{CaseLog, Failure, Reason, Secrets};
use truetap_steps::{MockCall, MockCalls, Tester};
use truetap_types::{Action, Site, Step};

use super::printed::Printed;
use crate::arguments::{from_json, to_json, written};
use crate::engine::{Raised, raise};
use crate::mistakes::failure_of_closure;

/// A script that computes this long between two steps is taken to loop.
const LONGEST_THOUGHT: Duration = Duration::from_secs(10);
/// What `after_each` gets, however little of the limit is left.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(5);

/// What ends a case from outside.
#[derive(Clone)]
pub struct Limits {
    pub time: Duration,
    pub cancelled: watch::Receiver<bool>,
}

struct Clock {
    deadline: Instant,
    last_step: Instant,
}

pub(super) struct Host {
    tester: Mutex<Option<(Tester, MockCalls)>>,
    pub groups: Mutex<Vec<String>>,
    /// A failure stops the script even where Rhai would swallow the error.
    pub halted: AtomicBool,
    runtime: Handle,
    limits: Limits,
    secrets: Secrets,
    clock: Mutex<Clock>,
    printed: Mutex<Printed>,
    /// By the number of their rule.
    closures: Mutex<Vec<(usize, FnPtr, Site)>>,
}

impl Host {
    pub fn new(tester: Tester, calls: MockCalls, runtime: Handle, limits: Limits, secrets: Secrets) -> Host {
        let clock = Mutex::new(Clock { deadline: Instant::now() + limits.time, last_step: Instant::now() });
        let tester = Mutex::new(Some((tester, calls)));
        Host {
            tester,
            groups: Mutex::default(),
            halted: AtomicBool::new(false),
            runtime,
            limits,
            secrets,
            clock,
            printed: Mutex::default(),
            closures: Mutex::default(),
        }
    }

    fn out_of_time(&self) -> Failure {
        Failure::new(Reason::Timeout, format!("the case reached its limit of {} s", self.limits.time.as_secs_f32()))
            .help("if it is only long, raise the test's `limit_ms`")
    }

    fn cancellation() -> Failure {
        Failure::new(Reason::Cancelled, "the run was interrupted")
    }

    /// Why the script must stop, if it must.
    pub fn objection(&self) -> Option<Failure> {
        let (now, clock) = (Instant::now(), self.clock.lock());
        match () {
            () if self.is_cancelled() => Some(Host::cancellation()),
            () if now > clock.deadline => Some(self.out_of_time()),
            () if now > clock.last_step + LONGEST_THOUGHT => Some(Failure::new(
                Reason::Timeout,
                format!("the script ran for {} s without a step; does it loop for ever?", LONGEST_THOUGHT.as_secs()),
            )),
            () => None,
        }
    }

    pub fn is_cancelled(&self) -> bool {
        *self.limits.cancelled.borrow()
    }

    pub fn begin_clean_up(&self) {
        let mut clock = self.clock.lock();
        *clock = Clock { deadline: clock.deadline.max(Instant::now() + TIME_TO_CLEAN_UP), last_step: Instant::now() };
        self.halted.store(false, Ordering::Relaxed);
    }

    /// Records a failure, and gives the error that stops the script.
    pub fn fail(&self, failure: Failure) -> Box<rhai::EvalAltResult> {
        self.record(failure.clone());
        raise(failure)
    }

    pub fn record(&self, failure: Failure) {
        self.halted.store(true, Ordering::Relaxed);
        // Inside a mock's closure the Tester is busy, and the step that waits for the closure will fail.
        if let Some((tester, _)) = self.tester.try_lock().as_deref_mut().and_then(Option::as_mut) {
            self.runtime.block_on(tester.fail(failure));
        }
    }

    pub fn print(&self, text: &str) {
        self.printed.lock().add(text);
    }

    /// Lets go of the device, and returns all that was seen.
    pub fn finish(&self) -> CaseLog {
        let tester = self.tester.lock().take();
        let mut log = tester.map(|(tester, _)| self.runtime.block_on(tester.finish())).unwrap_or_default();
        std::mem::take(&mut *self.printed.lock()).file_in(&mut log);
        log
    }

    /// Runs a step, and meanwhile any mock closure that a request waits for.
    pub fn run(&self, context: &NativeCallContext, step: &Step, closure: Option<FnPtr>) -> Raised<Dynamic> {
        if let Action::Http(call) = &step.action {
            call.headers.iter().for_each(|(name, value)| self.secrets.add_header(name, value));
        }
        let mut guard = self.tester.try_lock();
        let Some((tester, calls)) = guard.as_deref_mut().and_then(Option::as_mut) else {
            return Err(self.fail(Failure::script(format!("a mock's closure can't call {}", step.kind)).at(&step.site)));
        };
        if self.halted.load(Ordering::Relaxed) {
            return Err(raise(Failure::script("the case has failed already")));
        }
        let (groups, deadline) = (self.groups.lock().clone(), self.clock.lock().deadline);
        let mut cancelled = self.limits.cancelled.clone();
        self.printed.lock().steps_begun += 1;
        let mut running = Box::pin(tester.run(step, &groups));
        let outcome = loop {
            let turn = self.runtime.block_on(async {
                tokio::select! {
                    biased;
                    Ok(_) = cancelled.wait_for(|cancelled| *cancelled) => Err(Err(Host::cancellation())),
                    () = tokio::time::sleep_until(deadline.into()) => Err(Err(self.out_of_time())),
                    Some(call) = calls.recv() => Ok(call),
                    outcome = &mut running => Err(outcome.map_err(|failure| *failure)),
                }
            });
            self.clock.lock().last_step = Instant::now();
            match turn.map(|call| self.answer(context, call)) {
                Ok(Ok(())) => {}
                Ok(Err(failure)) => break Err(*failure),
                Err(outcome) => break outcome,
            }
        };
        drop(running);
        drop(guard);
        let value = outcome.map_err(|failure| self.fail(failure.at(&step.site)))?;
        if let (Action::Mock { .. }, Some(rule)) = (&step.action, value.as_u64()) {
            self.closures.lock().extend(closure.map(|closure| (rule as usize, closure, step.site.clone())));
            return Ok(Dynamic::UNIT);
        }
        if let (Action::Http(_), Some(cookie)) = (&step.action, value["headers"]["set-cookie"].as_str()) {
            self.secrets.add_header("set-cookie", cookie);
        }
        Ok(from_json(value))
    }

    fn answer(&self, context: &NativeCallContext, call: MockCall) -> Result<(), Box<Failure>> {
        let found = self.closures.lock().iter().find(|(rule, ..)| *rule == call.rule).cloned();
        let Some((_, closure, site)) = found else { return Ok(()) };
        let replied = closure.call_within_context::<Dynamic>(context, (from_json(call.request.clone()),));
        let reply = to_json(&replied.map_err(|error| failure_of_closure(*error, &site))?);
        let answered = match reply {
            Ok(reply @ Value::Object(_)) => call.answer(&reply).map_err(|error| error.to_string()),
            Ok(other) => {
                Err(format!("a mock's closure must return a map such as #{{ json: [] }}, not {}", written(&other)))
            }
            Err(message) => Err(message),
        };
        answered.map_err(|message| Failure::script(message).at(&site).into())
    }
}
