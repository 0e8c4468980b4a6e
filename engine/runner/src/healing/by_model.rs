//! Repair by a model, for cases on which the rules have given up.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use tokio::runtime::Handle;
use truetap_agent::{Breakdown, Progress, Suggestion};
use truetap_bindings::literals::offset_of;
use truetap_evidence::{CaseRecord, Cause, Reason, RepairRecord, Rewrite, StepRecord, Verdict, rejudge};
use truetap_model::Budget;
use truetap_steps::{Counsel, note_for_prompt, record_of_call};
use truetap_types::write_atomically;
use truetap_vision::Picture;

use super::guard::guard_run;
use super::patch::text_of;
use super::rewording::{Body, Rewording};
use super::{MemoryFiles, guard};
use crate::attempts::EVIDENCE;
use crate::splice::spliced;
use crate::{Plan, Request};

const MOST_SCREENS: usize = 3;
/// Where more fail, the app is more likely at fault than their scripts.
const MOST_CASES: usize = 20;

pub(crate) struct Mender<'a> {
    pub plan: &'a Plan,
    pub request: &'a Request,
    pub memory: &'a MemoryFiles,
    pub budget: &'a Budget,
    pub out: &'a Path,
    pub runtime: &'a Handle,
}

/// Whether its script may merely be out of date.
pub(crate) fn may_be_mended(case: &CaseRecord) -> bool {
    let cause = case.diagnosis.as_ref().map(|it| it.cause);
    let has_server_fault = case.steps.iter().flat_map(|step| &step.requests).any(|it| it.status >= Some(500));
    let is_of_act = case.steps.iter().any(|step| !step.ok && step.groups.iter().any(|it| it.starts_with("act(")));
    let is_of_its_kind = match case.reason {
        Some(Reason::TargetMissing | Reason::TargetBlocked) => cause != Some(Cause::Environment),
        Some(Reason::Assertion) => matches!(cause, Some(Cause::EarlierStep | Cause::PopUp)),
        _ => false,
    };
    is_of_its_kind && !has_server_fault && !is_of_act
}

impl Mender<'_> {
    /// Each case that a model mends becomes its patched run, as a healed one. `rerun` runs a plan and remembers nothing.
    pub fn mend<'r>(
        &self,
        records: impl Iterator<Item = &'r mut Arc<CaseRecord>>,
        mut rerun: impl FnMut(&Plan) -> Vec<Arc<CaseRecord>>,
    ) {
        let Some(counsel) = &self.plan.counsel else { return };
        for record in records.take(MOST_CASES) {
            let case = Arc::make_mut(record);
            match self.mended(case, counsel, &mut rerun) {
                Some(Ok(mended)) => *case = mended,
                Some(Err(why)) => {
                    let dropped = self.plan.mask(&format!("the model's repair was dropped: {why}"));
                    case.help = Some(case.help.iter().cloned().chain([dropped]).collect::<Vec<_>>().join("\n"));
                }
                None => {}
            }
        }
    }

    /// `None` if the step that failed is not in the test's own body.
    fn mended(
        &self,
        case: &mut CaseRecord,
        counsel: &Counsel,
        rerun: &mut impl FnMut(&Plan) -> Vec<Arc<CaseRecord>>,
    ) -> Option<Result<CaseRecord, String>> {
        let test = &self.plan.cases.iter().find(|it| it.order == case.order)?.test;
        let (text, failed) = (text_of(self.plan, &test.site.file)?, case.steps.iter().position(|step| !step.ok)?);
        let body = Body::of(&text, offset_of(&text, &test.site)?)?;
        let site = Some(&case.steps[failed].site).filter(|it| it.file == test.site.file)?;
        let at = offset_of(&text, site).and_then(|at| body.pieces.iter().position(|it| it.contains(&at)))?;
        let shown: Vec<String> = (0..body.pieces.len()).map(|place| self.plan.mask(body.piece(place))).collect();
        let mut try_it = || {
            let suggestion = self.ask(case, counsel, self.breakdown(case, counsel, &shown, at), failed)?;
            let rewording = body.reworded(&shown, &suggestion.steps, &self.beside(case, &case.steps[failed]))?;
            let verified = self.verified(case, (&test.site.file, &text), &rewording, rerun)?;
            Ok(self.as_mended(case, failed, &verified, suggestion, rewording))
        };
        Some(try_it())
    }

    fn breakdown(&self, case: &CaseRecord, counsel: &Counsel, shown: &[String], failed: usize) -> Breakdown {
        let progress = [Progress::Done, Progress::Failed, Progress::NotReached];
        let steps =
            shown.iter().enumerate().map(|(place, it)| (progress[(place.cmp(&failed) as i8 + 1) as usize], it.clone()));
        let so_far = case.steps.split_inclusive(|step| !step.ok).next().unwrap_or_default();
        let mut frames: Vec<&String> = so_far.iter().filter_map(|step| Some(&step.frame.as_ref()?.path)).collect();
        frames.dedup();
        let latest = frames[frames.len().saturating_sub(MOST_SCREENS)..].iter();
        let module = Path::new(&case.file).file_stem().unwrap_or_default().to_string_lossy();
        let page = case.circumstances.as_ref().map_or("", |it| &it.page);
        Breakdown {
            steps: steps.collect(),
            error: case.message.iter().chain(&case.help).cloned().collect::<Vec<_>>().join("\n"),
            note: counsel.notes.matching(&[page, &module]).map(|it| note_for_prompt(&self.plan.mask(&it.text))),
            screens: latest.filter_map(|path| Picture::open(&self.out.join(path)).ok()).collect(),
        }
    }

    fn ask(
        &self,
        case: &mut CaseRecord,
        counsel: &Counsel,
        breakdown: Breakdown,
        step: usize,
    ) -> Result<Suggestion, String> {
        let exchange = self.runtime.block_on(counsel.model.ask(&breakdown.question(), self.budget));
        let keep = |number: usize, png: &[u8]| {
            let path = format!("{EVIDENCE}/{}/repair-{number}.png", case.order + 1);
            write_atomically(&self.out.join(&path), |file| file.write_all(png)).ok().map(|()| path)
        };
        let call = record_of_call(&exchange, ("repair", counsel.model.name()), keep, |text| self.plan.mask(text));
        case.model_calls += u64::from(call.is_some());
        case.steps[step].model_calls.extend(call);
        Suggestion::of(&exchange.answer.map_err(|error| error.to_string())?)
    }

    fn beside(&self, case: &CaseRecord, step: &StepRecord) -> Vec<String> {
        let notebook = self.memory.for_region(case.region.clone()).notebook(&step.site.file);
        let uses = notebook.uses.iter().filter(|it| step.repairs.iter().any(|repair| repair.target == it.key.target));
        uses.flat_map(|it| it.beside.clone()).collect()
    }

    fn verified(
        &self,
        case: &mut CaseRecord,
        (file, text): (&String, &str),
        rewording: &Rewording,
        rerun: &mut impl FnMut(&Plan) -> Vec<Arc<CaseRecord>>,
    ) -> Result<Arc<CaseRecord>, String> {
        let patched = spliced(text, 0..text.len(), rewording.edits.clone());
        guard(self.plan, &BTreeMap::from([(file.clone(), (text.to_owned(), patched.clone()))]))?;
        let mut files = self.plan.library.sources().files();
        files.insert(file.clone(), Ok(Arc::from(patched.as_bytes())));
        let plan = Plan::load_with(self.request, self.plan.project.clone(), files).map_err(|it| it.message)?;
        let verified = rerun(&plan.narrowed(|it| it.order == case.order)).pop().ok_or("patched, the case was gone")?;
        case.model_calls += verified.model_calls;
        match &verified.message {
            _ if verified.verdict == Verdict::Passed => guard_run(case, &verified).map(|()| verified),
            message => Err(format!("patched, the case did not pass: {}", message.as_deref().unwrap_or_default())),
        }
    }

    fn as_mended(
        &self,
        case: &CaseRecord,
        failed: usize,
        verified: &CaseRecord,
        Suggestion { cause, confidence, .. }: Suggestion,
        Rewording { edits, removed, added }: Rewording,
    ) -> CaseRecord {
        let (broken, duration_ms) = (&case.steps[failed], case.duration_ms + verified.duration_ms);
        let mut record = CaseRecord { healed: true, model_calls: case.model_calls, duration_ms, ..verified.clone() };
        let rewrite = Rewrite { cause: self.plan.mask(&cause), confidence, edits, removed, added };
        let of_its_file = record.steps.iter_mut().filter(|it| it.site.file == broken.site.file);
        if let Some(step) = of_its_file
            .min_by_key(|it| (it.site.line.abs_diff(broken.site.line), it.site.column.abs_diff(broken.site.column)))
        {
            step.repairs.push(RepairRecord {
                target: broken.title.clone(),
                rewrite: Some(rewrite),
                ..RepairRecord::default()
            });
            step.model_calls.extend(broken.model_calls.iter().cloned());
        }
        CaseRecord { excerpt: case.excerpt.clone(), ..rejudge(&record) }
    }
}
