//! Reading a line: with editing from a terminal, or plainly from a pipe.

use std::borrow::Cow;
use std::io::BufRead;
use std::path::PathBuf;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, ExternalPrinter};
use truetap_bindings::is_complete;
use truetap_evidence::Secrets;

use super::commands;
use super::completion::complete;
use super::console::Enquirer;
use super::highlight::coloured;

const PROMPT: &str = "truetap> ";
const HISTORY_LINES: usize = 1000;

fn is_command(line: &str) -> bool {
    line.starts_with(':') && commands::parse(line).is_ok()
}

fn is_whole(input: &str) -> bool {
    input.trim_start().starts_with(':') || is_complete(input)
}

/// Lines from a pipe or a file.
#[derive(Default)]
pub struct Pipe {
    /// A command that has been read, and waits for the unfinished input before it to be told of.
    waiting: Option<String>,
}

impl Pipe {
    /// `None` at the end of the input. What is left open is given as it is, so that its mistake is told.
    pub fn read(&mut self) -> Option<String> {
        if let Some(command) = self.waiting.take() {
            return Some(command);
        }
        let mut input = String::new();
        loop {
            let mut bytes = Vec::new();
            if std::io::stdin().lock().read_until(b'\n', &mut bytes).unwrap_or(0) == 0 {
                return Some(input).filter(|input| !input.is_empty());
            }
            let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n");
            // A forgotten bracket must not swallow a `:save`.
            if !input.is_empty() && is_command(&line) {
                self.waiting = Some(line);
                return Some(input);
            }
            input += &line;
            if is_whole(&input) {
                return Some(input);
            }
        }
    }
}

pub struct Editor {
    lines: rustyline::Editor<Helper, FileHistory>,
    history: Option<PathBuf>,
}

struct Helper(Enquirer);

impl Editor {
    pub fn new(enquirer: Enquirer, history: Option<PathBuf>) -> rustyline::Result<Editor> {
        let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LINES)?;
        let mut lines = rustyline::Editor::with_config(config.build())?;
        lines.set_helper(Some(Helper(enquirer)));
        history.iter().for_each(|path| drop(lines.load_history(path)));
        Ok(Editor { lines, history })
    }

    /// Prints above the line that is being typed.
    pub fn printer(&mut self) -> Option<Box<dyn ExternalPrinter + Send>> {
        Some(Box::new(self.lines.create_external_printer().ok()?))
    }

    pub fn read(&mut self, secrets: &Secrets) -> Option<String> {
        let line = match self.lines.readline(PROMPT) {
            Err(ReadlineError::Interrupted) => String::new(),
            read => read.ok()?,
        };
        if !secrets.are_in(&line) && self.lines.add_history_entry(&line).unwrap_or(false) {
            self.history.iter().for_each(|path| drop(self.lines.append_history(path)));
        }
        Some(line)
    }
}

impl rustyline::Helper for Helper {}

impl rustyline::hint::Hinter for Helper {
    type Hint = String;
}

impl Completer for Helper {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(complete(&line[..cursor], |vocabulary| self.0.words(vocabulary), |name| self.0.meaning(name)))
    }
}

impl Highlighter for Helper {
    fn highlight<'a>(&self, line: &'a str, _: usize) -> Cow<'a, str> {
        coloured(line).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Validator for Helper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if is_whole(context.input()) { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}
