//! What a script prints.

use truetap_evidence::{CaseLog, ConsoleRecord};
use truetap_types::shortened;

const MOST_LINES: usize = 200;
const LONGEST_LINE: usize = 4000;

#[derive(Default)]
pub(super) struct Printed {
    pub steps_begun: usize,
    /// Each with the index of the step that it follows, or of the first.
    lines: Vec<(usize, String)>,
}

impl Printed {
    pub fn add(&mut self, text: &str) {
        let line = match self.lines.len() {
            ..MOST_LINES => shortened(text, LONGEST_LINE),
            MOST_LINES => format!("(only the first {MOST_LINES} prints are kept)"),
            _ => return,
        };
        self.lines.push((self.steps_begun.saturating_sub(1), line));
    }

    pub fn take(&mut self) -> Vec<String> {
        self.lines.drain(..).map(|(_, text)| text).collect()
    }

    pub fn file_in(self, log: &mut CaseLog) {
        for (index, text) in self.lines {
            if let Some(step) = log.steps.get_mut(index) {
                step.console.push(ConsoleRecord { level: "script".to_owned(), text: text.clone() });
            }
            log.printed.push(text);
        }
    }
}
