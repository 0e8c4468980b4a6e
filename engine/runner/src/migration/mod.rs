//! A case on a new site, step by step beside the same case on the old one.

mod requests;

use similar::{Algorithm, DiffTag, capture_diff_slices};
use truetap_evidence::{AgainstRecord, CaseLog, StepRecord};
use truetap_inspect::changes::changes;
use truetap_steps::{Trace, Trodden};
use truetap_types::{DiffMode, Difference, DifferenceKind};

const MOST_CHANGES_A_STEP: usize = 100;

/// For each step of the new run, the same step of the old. Titles may differ, by what the script read or made up.
fn counterparts(old: &[StepRecord], new: &[StepRecord]) -> Vec<Option<usize>> {
    let keys = |steps: &[StepRecord]| -> Vec<_> {
        steps.iter().map(|step| (step.site.file.clone(), step.site.line, step.site.column, step.kind.clone())).collect()
    };
    let mut counterparts = vec![None; new.len()];
    for (tag, from, to) in
        capture_diff_slices(Algorithm::Myers, &keys(old), &keys(new)).iter().map(|it| it.as_tag_tuple())
    {
        from.zip(to).filter(|_| tag == DiffTag::Equal).for_each(|(from, to)| counterparts[to] = Some(from));
    }
    counterparts
}

fn outcome(old: &CaseLog, then: Option<&StepRecord>, now: &StepRecord) -> Option<String> {
    let why = old.failure().map_or("", |failure| failure.message.as_str());
    match then {
        None if old.failure().is_none() => Some("the script did not take this step there".to_owned()),
        // A step that failed has said so already.
        None => old.steps.iter().all(|step| step.ok).then(|| format!("the case had ended there: {why}")),
        Some(then) if !then.ok && now.ok => {
            Some(format!("it failed there, so the later steps have nothing to compare with: {why}"))
        }
        Some(then) if then.ok && !now.ok => Some("it worked there".to_owned()),
        Some(then) if then.skipped != now.skipped => {
            Some(format!("its target was {} there", if then.skipped { "missing" } else { "found" }))
        }
        Some(_) => None,
    }
}

/// How the address and the dialogs differ.
fn beside_the_screen(then: &Trace, now: &Trace) -> impl Iterator<Item = Difference> {
    let address = |it: &Trace| format!("the address {}", it.path);
    let dialogs = |it: &Trace| match &it.notices[..] {
        [] => "no dialog".to_owned(),
        said => format!("a dialog with {:?}", said.join(" / ")),
    };
    let pairs = [[then, now].map(address), [then, now].map(dialogs)].into_iter().filter(|[was, is]| was != is);
    pairs.map(|[was, is]| Difference {
        kind: DifferenceKind::Text,
        before: Some(was),
        after: Some(is),
        rect: Default::default(),
    })
}

/// Gives each step of the new log what differs from the old site.
pub(crate) fn compare((old, old_trail): (&CaseLog, &Trodden), (new, new_trail): (&mut CaseLog, &Trodden)) {
    let (mut told, mut told_outcome) = (Vec::<Difference>::new(), None);
    for (index, counterpart) in counterparts(&old.steps, &new.steps).into_iter().enumerate() {
        let step = &mut new.steps[index];
        let outcome = outcome(old, counterpart.map(|at| &old.steps[at]), step);
        let mut against =
            AgainstRecord { outcome: outcome.clone().filter(|_| outcome != told_outcome), ..AgainstRecord::default() };
        told_outcome = outcome;
        if let Some((then, now)) = counterpart.and_then(|at| old_trail.trace_of(at)).zip(new_trail.trace_of(index)) {
            let is_news = |it: &Difference| {
                !told.iter().any(|known| (known.kind, &known.before, &known.after) == (it.kind, &it.before, &it.after))
            };
            let on_screen = changes(&then.things, &now.things, DiffMode::Pixels);
            let news = beside_the_screen(then, now).chain(on_screen).filter(is_news);
            against.changes = news.take(MOST_CHANGES_A_STEP).collect();
            told.extend(against.changes.iter().cloned());
            (against.frame, against.new_frame) = (Some(then.frame.clone()), Some(now.frame.clone()));
        }
        if let Some(at) = counterpart {
            against.requests =
                requests::differences(old_trail.sent_in(at).collect(), new_trail.sent_in(index).collect());
            against.frame = against.frame.or(old.steps[at].frame.clone());
        }
        let differs = against.outcome.is_some() || !against.changes.is_empty() || !against.requests.is_empty();
        step.against = differs.then_some(against);
    }
}
