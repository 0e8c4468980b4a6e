//! What is printed when a run ends.

use std::collections::BTreeMap;
use std::path::Path;

use truetap_evidence::{CaseRecord, Reason, Verdict};
use truetap_types::Finding;

use super::lines::{BOLD, CAUTION, DIM, colour, mark};
use crate::CauseGroup;
use crate::problem::Look;
use crate::text::{counted, duration, first_line, outcome, percent, place};
use crate::{RunResult, printable};

/// The most lines in one list; the report has the rest.
const LONGEST_LIST: usize = 10;

pub fn summary(look: Look, result: &RunResult, report: &Path) -> String {
    let cases = || result.cases.iter().map(|case| &**case);
    let flaky = cases().filter(|case| case.flaky).map(|case| flaky_line(look, case));
    let findings = cases().flat_map(|case| {
        // A finding that failed its case has been drawn already.
        let is_news = |finding: &&Finding| !case.message.as_ref().is_some_and(|told| told.contains(&finding.message));
        case.findings.iter().filter(is_news).map(move |finding| finding_line(look, case, finding))
    });
    let troubled = |verdicts: &'static [Verdict]| {
        let in_order = verdicts.iter().flat_map(move |verdict| cases().filter(move |case| case.verdict == *verdict));
        in_order.map(move |case| troubled_line(look, case))
    };
    let missing = result.missing_shards.iter().map(|shard| look.paint(CAUTION, &format!("shard {shard} is missing")));
    [
        list(look, "Findings", findings),
        list(look, "Differs from the old site", cases().filter_map(|case| differing_line(look, case))),
        list(look, "Flaky", flaky),
        list(look, "Not passed", troubled(&[Verdict::Failed, Verdict::Uncertain])),
        list(look, "Found broken", troubled(&[Verdict::Broken])),
        list(look, "Causes", result.causes.iter().map(|group| cause_lines(look, result, group))),
        list(look, "Excluded beforehand", causes(result, Verdict::Excluded)),
        list(look, "Never ran", causes(result, Verdict::NeverRan)),
        list(look, "Incomplete run", missing),
        totals(look, result),
        format!("Report: {}\n", printable(&report.to_string_lossy())),
    ]
    .concat()
}

fn list(look: Look, title: &str, mut lines: impl Iterator<Item = String>) -> String {
    let shown: String = lines.by_ref().take(LONGEST_LIST).map(|line| format!("  {line}\n")).collect();
    let more = match lines.count() {
        0 => String::new(),
        rest => format!("  and {rest} more in the report\n"),
    };
    if shown.is_empty() { shown } else { format!("\n{}\n{shown}{more}", look.paint(BOLD, title)) }
}

/// One cause often stops many cases, so each is told once.
fn causes(result: &RunResult, verdict: Verdict) -> impl Iterator<Item = String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for case in result.cases.iter().filter(|case| case.verdict == verdict) {
        let message = case.message.as_deref().map(|message| format!(" ({})", first_line(message))).unwrap_or_default();
        *counts.entry(format!("{}{message}", case.reason.map_or("", Reason::name))).or_default() += 1;
    }
    counts.into_iter().map(|(cause, count)| format!("{}: {cause}", counted(count, "case")))
}

fn cause_lines(look: Look, result: &RunResult, group: &CauseGroup) -> String {
    let next = result.cases[group.cases[0]].diagnosis.as_ref().map_or("", |diagnosis| &diagnosis.next);
    let (cause, cases) =
        (look.paint(CAUTION, &format!("{}:", group.cause.words())), counted(group.cases.len(), "case"));
    format!(
        "{cause} {}   {}\n    {}",
        printable(&group.summary),
        look.paint(DIM, &cases),
        look.paint(DIM, &printable(next))
    )
}

fn finding_line(look: Look, case: &CaseRecord, finding: &Finding) -> String {
    let site = finding.step.and_then(|index| case.steps.get(index)).map(|step| &step.site).filter(|site| site.line > 0);
    let at = site.map_or_else(|| place(&case.file, case.line), |site| place(&site.file, site.line));
    let source = look.paint(DIM, &format!("{at}, {}", printable(&case.name)));
    format!("{} {}   {source}", look.paint(CAUTION, &format!("{}:", finding.kind.name())), first_line(&finding.message))
}

fn differing_line(look: Look, case: &CaseRecord) -> Option<String> {
    let steps = case.steps.iter().filter(|step| step.against.is_some()).count();
    (steps > 0)
        .then(|| format!("{}   {}", printable(&case.name), look.paint(DIM, &format!("at {}", counted(steps, "step")))))
}

fn flaky_line(look: Look, case: &CaseRecord) -> String {
    let before = case.retried.last().map(|message| format!(", after: {}", first_line(message))).unwrap_or_default();
    format!("{}   {}", printable(&case.name), look.paint(DIM, &format!("passed on a retry{before}")))
}

fn troubled_line(look: Look, case: &CaseRecord) -> String {
    let (file, line) = case.excerpt.as_ref().map_or((&case.file, case.line), |at| (&at.site.file, at.site.line));
    let outcome = look.paint(colour(case.verdict), &outcome(case));
    format!(
        "{} {}   {outcome}   {}",
        mark(look, case.verdict),
        printable(&case.name),
        look.paint(DIM, &place(file, line))
    )
}

fn totals(look: Look, result: &RunResult) -> String {
    let counts = result.counts;
    let flaky = result.cases.iter().filter(|case| case.flaky).count();
    let sandboxed = result.cases.iter().filter(|case| case.rests_on.is_some()).count();
    let notes = [(flaky, "flaky"), (sandboxed, "on mocks or replays")].into_iter().filter(|(count, _)| *count > 0);
    let notes = notes.map(|(count, words)| format!("{count} {words}")).collect::<Vec<_>>().join(", ");
    let tally = Verdict::ALL.into_iter().filter(|&verdict| counts.of(verdict) > 0).map(|verdict| {
        let note = if verdict == Verdict::Passed && !notes.is_empty() { format!(" ({notes})") } else { String::new() };
        let words = format!("{} {}{note}", counts.of(verdict), verdict.name().replace('_', " "));
        look.paint(colour(verdict).bold(), &words)
    });
    let tally = if counts.total == 0 { "No cases".to_owned() } else { tally.collect::<Vec<_>>().join(", ") };
    let (passed, executable, total) = (counts.passed, counts.executable(), counts.total);
    format!(
        "\n{tally} in {}\nPass rate {} ({passed} of {executable} executable) · executable {} ({executable} of {total})\n",
        duration(result.duration_ms),
        look.paint(BOLD, &percent(passed, executable)),
        look.paint(BOLD, &percent(executable, total)),
    )
}
