//! Prints each event as it comes, above a progress bar when there is a terminal to draw one on.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::{lines, summary};
use crate::problem::Look;
use crate::{REPORT_HTML, ReportError, Reporter, RunEvent, printable};

const BAR: &str = "{spinner:.cyan} {bar:24.cyan/dim} {pos}/{len} {elapsed:.dim}  {wide_msg:.dim}";

pub struct Terminal {
    report: PathBuf,
    writer: Box<dyn Write + Send>,
    look: Look,
    is_live: bool,
    bar: ProgressBar,
    /// The names of the cases under way, by order.
    running: BTreeMap<usize, String>,
}

impl Terminal {
    /// Prints to standard output. `out` is the run's folder.
    pub fn new(out: &Path) -> Terminal {
        let term = Term::stdout();
        let look = Look::of(&term, console::colors_enabled());
        Terminal { look, is_live: term.is_term(), ..Terminal::plain(out, io::stdout()) }
    }

    /// For a run that a prompt may come into.
    pub fn without_progress(self) -> Terminal {
        Terminal { is_live: false, ..self }
    }

    /// Prints to `writer`, with no colour and no progress bar.
    pub fn plain(out: &Path, writer: impl Write + Send + 'static) -> Terminal {
        let report = out.join(REPORT_HTML);
        Terminal {
            report: std::path::absolute(&report).unwrap_or(report),
            writer: Box::new(writer),
            look: Look::PLAIN,
            is_live: false,
            bar: ProgressBar::hidden(),
            running: BTreeMap::new(),
        }
    }

    fn start_bar(&mut self, total: usize) {
        let style = ProgressStyle::with_template(BAR).expect("the template is valid").progress_chars("━╸─");
        self.bar = ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::stdout_with_hz(10))
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        self.bar.enable_steady_tick(Duration::from_millis(120));
    }

    fn show_running(&self) {
        self.bar.set_message(self.running.values().map(String::as_str).collect::<Vec<_>>().join(" · "));
    }

    fn print(&mut self, text: &str) -> Result<(), ReportError> {
        match self.bar.suspend(|| self.writer.write_all(text.as_bytes()).and_then(|()| self.writer.flush())) {
            // A reader that has seen enough, such as `head`, is no reason to stop the run.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(ReportError::Print),
        }
    }
}

impl Reporter for Terminal {
    fn report(&mut self, event: &RunEvent) -> Result<(), ReportError> {
        let look = self.look;
        match event {
            RunEvent::Started { info, total } => {
                if self.is_live {
                    self.start_bar(*total);
                }
                self.print(&lines::opening(look, info, *total))
            }
            RunEvent::CaseStarted { order, name } => {
                self.running.insert(*order, printable(name));
                self.show_running();
                Ok(())
            }
            RunEvent::CaseRetrying { name, message, .. } => self.print(&lines::retrying(look, name, message)),
            RunEvent::CaseFinished(case) => {
                self.running.remove(&case.order);
                self.show_running();
                self.bar.inc(1);
                self.print(&lines::finished(look, case))
            }
            RunEvent::Warning(message) => self.print(&lines::warning(look, message)),
            RunEvent::Finished(result) => {
                self.bar.finish_and_clear();
                self.print(&summary::summary(look, result, &self.report))
            }
        }
    }
}
