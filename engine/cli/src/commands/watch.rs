//! `truetap run --watch`.

use std::sync::Arc;

use tokio::sync::Notify;
use truetap_evidence::Verdict;
use truetap_report::{RunResult, counted, printable};
use truetap_runner::{Ledger, Live, Plan, Request};

use super::run::{Runs, announce};
use crate::output::{Outcome, Problems, complain, describe_reload, say};

const MOST_NAMED: usize = 10;

/// Ends at Ctrl-C, with the status of the latest verdicts.
pub fn watch(runs: &Runs, request: Request, plan: Plan) -> Outcome {
    announce(&plan).unwrap_or_else(|Problems(problems)| problems.iter().for_each(complain));
    let (changed, ledger) = (Arc::new(Notify::new()), Ledger::default());
    let news = changed.clone();
    let live = Live::start(request, plan, move |reload| {
        say(describe_reload(reload).trim_end());
        news.notify_one();
    })?;
    let mut has_run = false;
    while !runs.signals.is_cancelled() {
        let plan = live.plan();
        let touched = ledger.touched(&plan);
        if !touched.cases.is_empty() {
            if let Err(problem) = runs.run(&touched, Some((&live, &ledger))) {
                complain(&problem);
            }
        } else if has_run {
            say("No case is touched.");
        }
        has_run = true;
        if runs.signals.is_cancelled() {
            break;
        }
        say(standing(&ledger.standing(&live.plan()), &live.kept_files()));
        runs.runtime.block_on(async {
            tokio::select! { () = changed.notified() => {}, () = runs.signals.wait() => {} }
        });
    }
    let plan = live.plan();
    Ok(runs.status_of(&plan, &ledger.standing(&plan)))
}

/// A rerun shows only some cases, so this says how all of them stand.
fn standing(result: &RunResult, kept_files: &[String]) -> String {
    let counts = result.counts;
    let tally = Verdict::ALL.into_iter().filter(|verdict| counts.of(*verdict) > 0);
    let tally: Vec<String> = tally.map(|it| format!("{} {}", counts.of(it), it.name().replace('_', " "))).collect();
    let troubled =
        result.cases.iter().filter(|it| matches!(it.verdict, Verdict::Failed | Verdict::Uncertain | Verdict::Broken));
    let troubled =
        troubled.take(MOST_NAMED).map(|case| format!("  {}: {}\n", case.verdict.name(), printable(&case.name)));
    let kept = kept_files.iter().map(|file| format!("  {} is still at its last good version\n", printable(file)));
    let verdicts = if tally.is_empty() { String::new() } else { format!(": {}", tally.join(", ")) };
    let details: String = troubled.chain(kept).collect();
    format!("\n{} in all{verdicts}\n{details}Watching for changes. Ctrl-C stops.", counted(counts.total, "case"))
}
