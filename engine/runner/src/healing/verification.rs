//! `--heal apply`: running the patched scripts from the start, and keeping the patches only if they pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use truetap_evidence::{CaseRecord, Reason, Verdict};

use super::guard::guard_run;
use super::proposals::made_repairs;
use super::{Change, Patch, Proposal, Proposals};
use crate::{Plan, Request};

/// Each round drops the patches of the cases that did not pass, and tries the rest without them.
const MOST_ROUNDS: usize = 3;

fn is_for(proposal: &Proposal, case: &CaseRecord) -> bool {
    proposal.repairs.iter().any(|[order, ..]| *order == case.order)
}

/// Whether a case may have run what the proposal changes.
fn rests_on(case: &CaseRecord, proposal: &Proposal) -> bool {
    is_for(proposal, case)
        || match &proposal.change {
            // The target may be a constant, which any step of the file can use.
            Change::Target { .. } | Change::Steps { .. } => {
                case.steps.iter().any(|step| step.site.file == proposal.file)
            }
            Change::Words { region, .. } => case.region.as_ref() == Some(region),
        }
}

fn is_fully_patched(case: &CaseRecord, chosen: &[&Proposal]) -> bool {
    made_repairs(case).all(|(at, ..)| chosen.iter().any(|proposal| proposal.repairs.contains(&at)))
}

fn objection(before: &CaseRecord, after: Option<&Arc<CaseRecord>>) -> Option<String> {
    match after {
        Some(after) if after.verdict == Verdict::Passed => guard_run(before, after).err(),
        Some(after) => {
            Some(format!("patched, {:?} did not pass: {}", after.name, after.message.as_deref().unwrap_or_default()))
        }
        None => Some(format!("patched, {:?} was no longer among the cases", before.name)),
    }
}

/// The record of the patched run, with the repairs that it came from.
fn as_healed(healed: &CaseRecord, verified: &CaseRecord) -> CaseRecord {
    let mut record =
        CaseRecord { healed: true, duration_ms: healed.duration_ms + verified.duration_ms, ..verified.clone() };
    record.grounds.is_patched = true;
    record.model_calls += healed.model_calls;
    for (_, step, repair) in made_repairs(healed) {
        let alike = record.steps.iter_mut().filter(|it| (&it.site.file, &it.kind) == (&step.site.file, &step.kind));
        alike.min_by_key(|it| it.site.line.abs_diff(step.site.line)).into_iter().for_each(|it| {
            it.repairs.push(repair.clone());
            it.model_calls.extend(step.model_calls.iter().filter(|call| call.purpose == "repair").cloned());
        });
    }
    record
}

/// Brings the records of healed cases up to date. `rerun` runs a plan with healing off.
pub(crate) fn verify_and_apply(
    (plan, request): (&Plan, &Request),
    records: &mut [Arc<CaseRecord>],
    proposals: &mut Proposals,
    mut rerun: impl FnMut(&Plan) -> Vec<Arc<CaseRecord>>,
) -> Option<Plan> {
    let mut reasons: BTreeMap<usize, String> = BTreeMap::new();
    let mut give_up = |proposal: &Proposal, why: &str| {
        proposal.repairs.iter().for_each(|it| drop(reasons.insert(it[0], why.to_owned())))
    };
    let mut chosen: Vec<usize> = (0..proposals.all.len()).collect();
    let least = plan.settings.model.repair_confidence;
    chosen.retain(|&place| {
        if matches!(proposals.all[place].change, Change::Steps { confidence, .. } if confidence < least) {
            give_up(
                &proposals.all[place],
                &format!("the model's confidence is under {least}, so its patch waits for `truetap heal`"),
            );
            return false;
        }
        Patch::of(plan, proposals, &[place]).inspect_err(|it| give_up(&proposals.all[place], &it.message)).is_ok()
    });
    let is_healed = |case: &CaseRecord| case.reason == Some(Reason::Healed);
    let mut patched_plan = None;
    for _ in 0..MOST_ROUNDS {
        // A patch is tried only in cases that need no other.
        while let Some(place) = chosen.iter().position(|&place| {
            let all: Vec<_> = chosen.iter().map(|it| &proposals.all[*it]).collect();
            !records
                .iter()
                .any(|case| is_healed(case) && is_for(&proposals.all[place], case) && is_fully_patched(case, &all))
        }) {
            give_up(&proposals.all[chosen.remove(place)], "another repair of the case has no patch");
        }
        let all: Vec<Proposal> = chosen.iter().map(|it| proposals.all[*it].clone()).collect();
        let is_witness = |case: &CaseRecord| {
            let can_pass = case.verdict == Verdict::Passed
                || (is_healed(case) && is_fully_patched(case, &all.iter().collect::<Vec<_>>()));
            can_pass && all.iter().any(|proposal| rests_on(case, proposal))
        };
        let witnesses: Vec<usize> = (0..records.len()).filter(|place| is_witness(&records[*place])).collect();
        let tried = Patch::of(plan, proposals, &chosen).and_then(|patch| {
            let patched =
                Plan::load_with(request, plan.project.clone(), patch.laid_over(plan.library.sources().files()))?;
            Ok((patch, patched.narrowed(|case| witnesses.iter().any(|it| records[*it].order == case.order))))
        });
        let (patch, patched) = match tried {
            Ok(tried) if !chosen.is_empty() => tried,
            other => {
                other.err().into_iter().for_each(|problem| all.iter().for_each(|it| give_up(it, &problem.message)));
                break;
            }
        };
        let verified: BTreeMap<usize, _> = rerun(&patched).into_iter().map(|case| (case.order, case)).collect();
        let before = chosen.len();
        for case in witnesses.iter().map(|place| &records[*place]) {
            let Some(why) = objection(case, verified.get(&case.order)) else { continue };
            let is_to_blame = |it: &Proposal| if is_healed(case) { is_for(it, case) } else { rests_on(case, it) };
            all.iter().filter(|it| is_to_blame(it)).for_each(|it| give_up(it, &why));
            chosen.retain(|place| !is_to_blame(&proposals.all[*place]));
        }
        if chosen.len() < before {
            continue;
        }
        match patch.apply(plan, proposals) {
            Ok(()) => {
                for place in witnesses {
                    if is_healed(&records[place]) {
                        records[place] = Arc::new(as_healed(&records[place], &verified[&records[place].order]));
                    }
                }
                patched_plan = Some(patched);
            }
            Err(problem) => all.iter().for_each(|it| give_up(it, &problem.to_string())),
        }
        break;
    }
    for case in records.iter_mut().filter(|case| is_healed(case)) {
        if let Some(why) = reasons.get(&case.order) {
            Arc::make_mut(case).help = Some(format!("the script is left as it was: {why}"));
        }
    }
    patched_plan
}
