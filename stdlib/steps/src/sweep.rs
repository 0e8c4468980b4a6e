//! The layout's faults over a range of viewport widths.

use std::collections::BTreeMap;
use std::time::Duration;

use truetap_driver::Size;
use truetap_inspect::layout::Fault;
use truetap_types::{Finding, LayoutOptions};

use crate::Tester;
use crate::check::{Confirmations, MOST_FAULTS};
use crate::failures::Outcome;

/// A fault that begins and ends between two tried widths, and at no breakpoint, is missed.
const STRIDE: usize = 20;
const MOST_BREAKPOINTS: usize = 40;
/// A page that never comes to rest would have every width tried.
const MOST_WIDTHS: usize = 600;
/// How long a page may take to answer a new width by script.
const RELAYOUT: Duration = Duration::from_millis(400);
/// A fault that comes back within so many pixels, as words wrap, is the same finding.
const SHORTEST_GAP: u32 = 80;

#[derive(Default)]
struct Sweep {
    faults: BTreeMap<u32, Vec<Fault>>,
    confirmations: Confirmations,
}

fn causes(faults: &[Fault]) -> Vec<u64> {
    let mut causes: Vec<u64> = faults.iter().map(|fault| fault.cause).collect();
    causes.sort_unstable();
    causes
}

fn gaps_between(runs: &[[u32; 2]]) -> String {
    let gaps: Vec<String> = runs.windows(2).map(|pair| format!("{}–{}", pair[0][1] + 1, pair[1][0] - 1)).collect();
    if gaps.is_empty() { String::new() } else { format!(" (but not at {} px)", gaps.join(", ")) }
}

impl Sweep {
    /// A width between two that have different faults.
    fn unresolved(&self) -> Option<u32> {
        let mut neighbours = self.faults.iter().zip(self.faults.iter().skip(1));
        let (low, high) = neighbours.find(|(low, high)| high.0 - low.0 > 1 && causes(low.1) != causes(high.1))?;
        Some(low.0.midpoint(*high.0)).filter(|_| self.faults.len() < MOST_WIDTHS)
    }

    /// Each fault's cause, with the runs of widths at which it shows.
    fn ranges(&self) -> Vec<(u64, Vec<[u32; 2]>)> {
        let (mut ranges, mut previous) = (Vec::<(u64, Vec<[u32; 2]>)>::new(), 0);
        for (&width, faults) in &self.faults {
            for fault in faults {
                let runs = ranges.iter_mut().rfind(|(cause, _)| *cause == fault.cause).map(|(_, runs)| runs);
                match runs.map(|runs| (runs[runs.len() - 1], runs)) {
                    Some(([from, to], runs)) if to == previous => *runs.last_mut().expect("it has one") = [from, width],
                    Some(([_, to], runs)) if width - to <= SHORTEST_GAP => runs.push([width, width]),
                    _ => ranges.push((fault.cause, vec![[width, width]])),
                }
            }
            previous = width;
        }
        ranges
    }
}

impl Tester {
    async fn set_width(&mut self, width: u32) -> Outcome<()> {
        self.resize_to(Size { width, ..self.driver.viewport() }).await
    }

    async fn try_width(&mut self, width: u32, options: &LayoutOptions, sweep: &mut Sweep) -> Outcome<()> {
        self.set_width(width).await?;
        let mut faults = self.faults(options, &mut sweep.confirmations).await?.0;
        // Only a change is worth waiting for the page's scripts.
        let narrower = sweep.faults.range(..width).next_back().map(|(_, faults)| causes(faults)).unwrap_or_default();
        if causes(&faults) != narrower && !self.observe(truetap_driver::Depth::Quick).await?.is_empty() {
            self.settle(RELAYOUT, |_| true).await?;
            faults = self.faults(options, &mut sweep.confirmations).await?.0;
        }
        sweep.faults.insert(width, faults);
        Ok(())
    }

    /// Leaves the viewport at some width of the range.
    pub(crate) async fn sweep(&mut self, [from, to]: [u32; 2], options: &LayoutOptions) -> Outcome<Vec<Finding>> {
        let breakpoints = self.browser()?.breakpoints().await?.into_iter().filter(|it| (from..=to).contains(it));
        let around = breakpoints.take(MOST_BREAKPOINTS).flat_map(|it| [it.saturating_sub(1), it, it + 1]);
        let mut widths: Vec<u32> =
            (from..to).step_by(STRIDE).chain([to]).chain(around).map(|it| it.clamp(from, to)).collect();
        widths.sort_unstable();
        widths.dedup();
        let mut sweep = Sweep::default();
        for width in widths {
            self.try_width(width, options, &mut sweep).await?;
        }
        while let Some(width) = sweep.unresolved() {
            self.try_width(width, options, &mut sweep).await?;
        }

        let (mut findings, mut seen) = (Vec::new(), None);
        for (cause, runs) in sweep.ranges().into_iter().take(MOST_FAULTS) {
            let [least, most] = [runs[0][0], runs[runs.len() - 1][1]];
            // What is gone once the page has come to rest was only its scripts lagging behind.
            for width in [least, runs[0][0].midpoint(runs[0][1])] {
                if seen.as_ref().is_none_or(|(at, _)| *at != width) {
                    self.set_width(width).await?;
                    self.settle(RELAYOUT, |_| true).await?;
                    seen = Some((width, self.faults(options, &mut Confirmations::new()).await?));
                }
                let Some((_, (faults, album))) = &mut seen else { continue };
                if let Some(fault) = faults.iter().find(|fault| fault.cause == cause) {
                    let message = fault.finding.message.clone() + &gaps_between(&runs);
                    let finding = Finding { widths: Some([least, most]), message, ..fault.finding.clone() };
                    findings.push(self.illustrate(finding, album).await?);
                    break;
                }
            }
        }
        Ok(findings)
    }
}
