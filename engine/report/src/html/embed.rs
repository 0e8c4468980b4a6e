//! Chooses the pictures that go into the page, and writes them as base64.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use serde::Serialize;
use truetap_evidence::{CaseRecord, Verdict};
use truetap_types::Root;

use crate::{RunResult, pictures};

/// The most base64 that `report.html` holds. Pictures beyond it are linked from the run's folder.
pub const PICTURE_BUDGET_BYTES: u64 = 100_000_000;

/// Paths relative to the run's folder. A picture in neither list could not be read.
#[derive(Default, Serialize)]
pub struct Pictures<'a> {
    /// In the order of their elements.
    embedded: Vec<&'a str>,
    linked: Vec<&'a str>,
}

pub fn embed_pictures<'a>(
    page: &mut impl Write,
    run: &'a RunResult,
    folder: &Root,
    mut budget: u64,
) -> io::Result<Pictures<'a>> {
    let mut placed = Pictures::default();
    for path in most_telling_first(run) {
        let Some((media_type, mut file)) = pictures::open(folder, path) else { continue };
        let Some(left) = budget.checked_sub(base64_length(&file)?) else {
            placed.linked.push(path);
            continue;
        };
        budget = left;
        // As inert text, a picture costs the browser nothing until it is shown.
        write!(page, "<script type=\"text/plain\" class=\"picture\">data:{media_type};base64,")?;
        let mut encoder = EncoderWriter::new(&mut *page, &BASE64_STANDARD);
        io::copy(&mut file, &mut encoder)?;
        writeln!(encoder.finish()?, "</script>")?;
        placed.embedded.push(path);
    }
    Ok(placed)
}

fn base64_length(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.len().div_ceil(3) * 4)
}

/// Each picture once.
fn most_telling_first(run: &RunResult) -> impl Iterator<Item = &str> {
    let mut ranked = Vec::new();
    for case in &run.cases {
        let rank_of = |step: Option<usize>| step.map_or(Rank::DecisiveStep, |index| rank(case, index));
        ranked.extend(pictures::of_case(case).into_iter().map(|(step, path)| (rank_of(step), path.as_str())));
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    let mut seen = HashSet::new();
    ranked.into_iter().map(|(_, path)| path).filter(move |path| seen.insert(*path))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    FailedStep,
    DecisiveStep,
    CaseNotPassed,
    Finding,
    Other,
}

fn rank(case: &CaseRecord, index: usize) -> Rank {
    let step = &case.steps[index];
    match case.verdict {
        Verdict::Passed if case.findings.iter().any(|finding| finding.step == Some(index)) => Rank::Finding,
        Verdict::Passed => Rank::Other,
        Verdict::Failed if !step.ok => Rank::FailedStep,
        _ if !step.ok || step.diff.is_some() || index + 1 == case.steps.len() => Rank::DecisiveStep,
        _ => Rank::CaseNotPassed,
    }
}
