//! The likely cause of a case that did not pass, by rule, from its record alone.

use serde::{Deserialize, Serialize};
use truetap_types::{FindingKind, shortened};

use crate::{CaseRecord, Reason, RefusalKind, RequestRecord, Served, StepRecord};

/// Requests and errors further back than this many actions are seldom the cause.
const ACTIONS_LOOKED_BACK: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    ProductFault,
    EarlierStep,
    PopUp,
    MissingData,
    ChangedUi,
    Environment,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub cause: Cause,
    /// The same for all cases with this one cause.
    pub summary: String,
    pub evidence: Vec<String>,
    /// The next thing to do.
    pub next: String,
}

/// What the screen showed as a step failed.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Circumstances {
    /// The address's path, with `*` for each id in it.
    pub page: String,
    /// Where memory has the missing target, if not on this page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usual_page: Option<String>,
    /// The words by which the target was to be found, such as its row's, and which are not there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_anchor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cover: Option<Cover>,
    /// It asks for a password, and the script has not come here to give one.
    pub asks_to_sign_in: bool,
    /// What an alert says that came after the last action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complaint: Option<String>,
    /// A line such as "No results".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub emptiness: Option<String>,
}

/// What lay over a target.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cover {
    pub name: String,
    /// An earlier step acted inside it.
    pub was_used: bool,
    /// A declaration that would clear it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interrupt: Option<String>,
}

impl Cause {
    pub fn words(self) -> &'static str {
        match self {
            Cause::ProductFault => "likely product fault",
            Cause::EarlierStep => "an earlier step didn't take effect",
            Cause::PopUp => "blocked by a pop-up",
            Cause::MissingData => "missing data or state",
            Cause::ChangedUi => "changed UI",
            Cause::Environment => "environment",
        }
    }
}

struct Examination<'a> {
    case: &'a CaseRecord,
    reason: Reason,
    seen: Circumstances,
    /// Up to the one that failed.
    steps: &'a [StepRecord],
    /// The first of those that may have caused it.
    recent: usize,
}

fn is_action(step: &StepRecord) -> bool {
    step.resolved_by.is_some() && !step.kind.starts_with("assert")
        || matches!(step.kind.as_str(), "open" | "reload" | "back" | "press")
}

/// Without origin, query and ids, so that cases with one cause have one summary.
fn name_of(request: &RequestRecord) -> String {
    let path = request.url.split(['?', '#']).next().unwrap_or_default().split('/').skip(3);
    let parts =
        path.map(|part| if part.bytes().filter(u8::is_ascii_digit).count() * 2 > part.len() { "*" } else { part });
    format!("{} /{}", request.method, shortened(&parts.collect::<Vec<_>>().join("/"), 100))
}

/// `None` for a pass, and for what the script's author can read off its message.
pub fn diagnose(case: &CaseRecord) -> Option<Diagnosis> {
    use Reason::*;
    let reason = case.reason?;
    if !matches!(case.verdict, crate::Verdict::Failed)
        && !matches!(reason, Healed | TargetAmbiguous | Precondition | NoDevice)
    {
        return None;
    }
    let steps = &case.steps[..case.steps.iter().position(|step| !step.ok).map_or(case.steps.len(), |it| it + 1)];
    let earlier = steps.iter().enumerate().rev().skip(1).filter(|(_, step)| is_action(step));
    let recent = earlier.take(ACTIONS_LOOKED_BACK).last().map_or(0, |(index, _)| index);
    let it = Examination { case, reason, seen: case.circumstances.clone().unwrap_or_default(), steps, recent };
    let rules: [for<'a> fn(&Examination<'a>) -> Option<Diagnosis>; 9] = [
        |it| it.healed(),
        |it| it.environment(),
        |it| it.refused_request(|request| request.status >= Some(500)),
        |it| it.covered(),
        |it| it.refused_request(|request| request.method != "GET" || request.resource == "document"),
        |it| it.earlier_step(),
        |it| it.by_memory(),
        // Many pages ask for things that are not there, on good days too.
        |it| it.refused_request(|_| true),
        |it| it.missing_data(),
    ];
    Some(rules.iter().find_map(|rule| rule(&it)).unwrap_or_else(|| it.by_reason()))
}

impl Examination<'_> {
    fn message(&self) -> String {
        self.case.message.as_deref().and_then(|message| message.lines().next()).unwrap_or_default().to_owned()
    }

    fn conclude(&self, cause: Cause, summary: String, evidence: &[String], next: impl Into<String>) -> Diagnosis {
        let errors =
            self.case.findings.iter().filter(|it| it.kind == FindingKind::JsError && it.step >= Some(self.recent));
        let errors = errors.take(2).map(|error| format!("the page raised {}", error.message));
        let complaint = self.seen.complaint.iter().map(|words| format!("the page says {words:?}"));
        let mut evidence: Vec<_> = evidence.iter().cloned().chain(complaint).chain(errors).collect();
        evidence.extend(evidence.is_empty().then(|| self.message()));
        Diagnosis { cause, summary, evidence, next: next.into() }
    }

    /// The latest recent request for a page, a script or data that a real server failed in this way.
    fn request(&self, is_it: impl Fn(&RequestRecord) -> bool) -> Option<(&StepRecord, &RequestRecord, String)> {
        let failed: Vec<_> = self.case.findings.iter().filter(|it| it.kind == FindingKind::RequestFailed).collect();
        let is_fault = |it: &RequestRecord| {
            let start: String = format!("{} {}", it.method, it.url).chars().take(200).collect();
            self.reason == Reason::HttpStatus || failed.iter().any(|finding| finding.message.starts_with(&start))
        };
        let mut sent = self.steps[self.recent..].iter().flat_map(|step| step.requests.iter().map(move |it| (step, it)));
        let (step, request) = sent.rfind(|(_, it)| {
            it.served == Served::Live
                && matches!(it.resource.as_str(), "document" | "fetch" | "xhr" | "script")
                && is_it(it)
                && is_fault(it)
        })?;
        let outcome = request.status.map_or_else(
            || format!("failed with {}", request.error.as_deref().unwrap_or_default()),
            |it| format!("answered {it}"),
        );
        Some((step, request, format!("{} {outcome}", name_of(request))))
    }

    fn healed(&self) -> Option<Diagnosis> {
        let mut repairs = self.steps.iter().flat_map(|step| &step.repairs).filter(|_| self.reason == Reason::Healed);
        let repair = repairs.find(|repair| repair.is_made())?;
        let next = repair.advice.as_deref().unwrap_or("run `truetap heal` to see the patch and accept it");
        Some(self.conclude(
            Cause::ChangedUi,
            repair.change(),
            &[format!("it has {}", repair.agreeing.join(", "))],
            next,
        ))
    }

    fn environment(&self) -> Option<Diagnosis> {
        const NEXT: &str = "check that the servers are up, and run it again";
        let is_outage = |it: &RequestRecord| {
            matches!(it.status, Some(429 | 502..=504)) || (it.status.is_none() && it.error.is_some())
        };
        let is_passing = matches!(self.reason, Reason::Environment | Reason::NoDevice)
            || self.case.grounds.failure.as_ref().is_some_and(|it| it.passing);
        match self.request(is_outage).filter(|_| self.reason != Reason::Environment) {
            Some((step, _, outage)) => {
                Some(self.conclude(Cause::Environment, outage.clone(), &[format!("{outage} in {}", step.title)], NEXT))
            }
            None => is_passing.then(|| {
                // The address differs from case to case, and the server is the same.
                let without_path = |word: &str| word.split('/').take(3).collect::<Vec<_>>().join("/");
                let summary = self.message().split(' ').map(without_path).collect::<Vec<_>>().join(" ");
                self.conclude(Cause::Environment, summary, &[self.message()], NEXT)
            }),
        }
    }

    fn covered(&self) -> Option<Diagnosis> {
        let Cover { name, was_used, interrupt } = self.seen.cover.as_ref()?;
        let (cause, summary, next) = match (was_used, interrupt) {
            (true, _) => (
                Cause::EarlierStep,
                format!("{name} stayed open"),
                "see why the step that should close it did not".to_owned(),
            ),
            (_, Some(interrupt)) => (
                Cause::PopUp,
                format!("{name} is in the way"),
                format!("if it is meant to come, add to adapt/: {interrupt}"),
            ),
            (_, None) => (
                Cause::PopUp,
                format!("{name} is in the way"),
                "it has no plain way to close it; check that it is meant to be there".to_owned(),
            ),
        };
        Some(self.conclude(cause, summary, &[self.message()], next))
    }

    fn refused_request(&self, is_it: fn(&RequestRecord) -> bool) -> Option<Diagnosis> {
        let (step, request, summary) = self.request(|it| it.status >= Some(400) && is_it(it))?;
        let (cause, next) = match (request.status?, request.resource.as_str()) {
            (500.., _) => (Cause::ProductFault, "look at the server's log for that request"),
            (_, "script") => (Cause::ProductFault, "check that the page's scripts are deployed"),
            (401 | 403, _) => {
                (Cause::MissingData, "check that the case has an account, and that the account may do this")
            }
            (404 | 410, _) => (Cause::MissingData, "check that what the case asks for exists in this environment"),
            _ => (Cause::EarlierStep, "check what that step sent; the server refused it"),
        };
        Some(self.conclude(cause, summary.clone(), &[format!("{summary} in {}", step.title)], next))
    }

    fn earlier_step(&self) -> Option<Diagnosis> {
        let (failed, earlier) = self.steps.split_last()?;
        let (index, last) = earlier.iter().enumerate().rfind(|(_, step)| is_action(step) || step.skipped)?;
        let was_dead = self.case.findings.iter().any(|it| it.kind == FindingKind::DeadTap && it.step == Some(index));
        let is_lost = matches!(self.reason, Reason::TargetMissing | Reason::TargetBlocked);
        let (summary, evidence) = match (&self.seen.usual_page, &self.seen.complaint) {
            _ if self.seen.asks_to_sign_in => return None,
            _ if was_dead => (format!("{} did nothing", last.title), "nothing followed that tap".to_owned()),
            (Some(usual), _) => (
                format!("{} did not lead to {usual}", last.title),
                format!("the target of {} is remembered on {usual}, and the page is {}", failed.title, self.seen.page),
            ),
            _ if last.skipped && is_lost => {
                (format!("{} was skipped", last.title), "its optional target was missing".to_owned())
            }
            (_, Some(complaint)) if is_lost => {
                (format!("{} was answered with {complaint:?}", last.title), self.message())
            }
            _ => return None,
        };
        Some(self.conclude(
            Cause::EarlierStep,
            summary,
            &[evidence],
            format!("look at {}:{}, not at the step that failed", last.site.file, last.site.line),
        ))
    }

    fn by_memory(&self) -> Option<Diagnosis> {
        let repair = self.steps.last()?.repairs.last().filter(|_| !self.seen.asks_to_sign_in)?;
        let (refusal, before) = (repair.refusal.as_ref()?, repair.before.element.describe());
        let (cause, summary, next) = match refusal.kind {
            RefusalKind::Gone if self.seen.emptiness.is_some() => return None,
            RefusalKind::Gone => (
                Cause::ProductFault,
                format!("{} is gone from {}", repair.target, self.seen.page),
                "if it was removed on purpose, change the script",
            ),
            RefusalKind::DataGone => {
                (Cause::MissingData, refusal.message.clone(), "have the case make its own data, or restore it")
            }
            RefusalKind::OtherMeaning => {
                (Cause::ProductFault, repair.change(), "check the account's state; if that is right, the page is wrong")
            }
            RefusalKind::Elsewhere => (
                Cause::EarlierStep,
                format!("the screen is not the one that had {}", repair.target),
                "look at the steps before it",
            ),
            RefusalKind::Unsure => {
                (Cause::ChangedUi, format!("{before} has changed"), "name it anew; `truetap repl` lists what is there")
            }
            RefusalKind::Off => (Cause::ChangedUi, repair.change(), "run with --heal propose for a patch"),
        };
        Some(self.conclude(
            cause,
            summary,
            &[format!("{} named {before} when the case last passed", repair.target), refusal.message.clone()],
            next,
        ))
    }

    fn missing_data(&self) -> Option<Diagnosis> {
        let Circumstances { page, missing_anchor, emptiness, .. } = &self.seen;
        let (summary, next) = match (missing_anchor, emptiness) {
            _ if self.seen.asks_to_sign_in => {
                (format!("{page} asks to sign in"), "give the case an `account`, or check that its login lasts")
            }
            (Some(anchor), _) => {
                (format!("{anchor} is not on {page}"), "have the case make its own data, or restore it")
            }
            (_, Some(line)) => (format!("{page} says {line:?}"), "have the case make its own data, or restore it"),
            _ if self.reason == Reason::Precondition => {
                (self.message(), self.case.help.as_deref().unwrap_or("provide what it needs"))
            }
            _ => return None,
        };
        Some(self.conclude(Cause::MissingData, summary, &[self.message()], next))
    }

    fn by_reason(&self) -> Diagnosis {
        let repair = self.steps.iter().flat_map(|step| &step.repairs).rfind(|repair| repair.is_made());
        let after_repair = repair.map(|repair| format!("before that, a target was healed: {}", repair.change()));
        let has_near_words = self.case.help.as_ref().is_some_and(|help| help.starts_with("the nearest"));
        let has_error =
            self.case.findings.iter().any(|it| it.kind == FindingKind::JsError && it.step >= Some(self.recent));
        let (cause, next) = match self.reason {
            Reason::TargetAmbiguous => (Cause::ChangedUi, "say which of them is meant"),
            Reason::TargetMissing if has_near_words && !has_error => {
                (Cause::ChangedUi, "if one of the nearest is meant, use its words")
            }
            _ if self.steps.last().is_some_and(|step| step.diff.is_some()) => {
                (Cause::ChangedUi, "if the new look is right, run with --update")
            }
            _ => (
                Cause::ProductFault,
                "open the report at that step, and tell the product's team if the script is right",
            ),
        };
        self.conclude(
            cause,
            self.message(),
            &[self.message()].into_iter().chain(after_repair).collect::<Vec<_>>(),
            next,
        )
    }
}
