//! Hands a problem to miette.

use std::fmt;

use console::{Style, Term};
use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeCharacters, ThemeStyles,
};
use truetap_evidence::Excerpt;
use truetap_types::shortened;

use super::snippet::Snippet;
use crate::text::place;
use crate::{printable, printable_lines};

const LONGEST_MESSAGE: usize = 4000;
const NARROWEST_LABEL: usize = 40;

/// Draws a problem for standard error, in colour if that is a terminal. The text ends with a line break.
pub fn render_problem(title: &str, message: &str, help: Option<&str>, excerpt: Option<&Excerpt>) -> String {
    let look = Look::of(&Term::stderr(), console::colors_enabled_stderr());
    let title = look.paint(Style::new().bold(), &printable(title));
    format!("{} {title}\n{}", look.paint(Style::new().red(), "✗"), look.explain(message, help, excerpt))
}

/// What the place where text is going can show.
#[derive(Debug, Clone, Copy)]
pub struct Look {
    colour: bool,
    /// `None` for a pipe, where lines stay whole so that they can be searched.
    width: Option<usize>,
}

impl Look {
    pub const PLAIN: Look = Look { colour: false, width: None };

    pub fn of(term: &Term, colour: bool) -> Look {
        let size = term.size_checked().filter(|_| term.is_term());
        Look { colour, width: size.map(|(_, columns)| usize::from(columns).max(NARROWEST_LABEL)) }
    }

    pub fn paint(self, style: Style, text: &str) -> String {
        style.force_styling(self.colour).apply_to(text).to_string()
    }

    /// All that goes under a problem's title.
    pub fn explain(self, message: &str, help: Option<&str>, excerpt: Option<&Excerpt>) -> String {
        let message = printable_lines(&shortened(message, LONGEST_MESSAGE));
        let mut drawing =
            Drawing { snippet: excerpt.and_then(Snippet::new), label: None, help: help.map(printable_lines) };
        let mut text = String::new();
        if let Some(snippet) = &drawing.snippet {
            drawing.label = Some(self.wrapped(&message, snippet.label_column())).filter(|label| !label.is_empty());
        } else {
            let at = excerpt.map(|excerpt| format!("at {}", place(&excerpt.site.file, excerpt.site.line)));
            text.extend(self.wrapped(&message, 2).lines().chain(at.as_deref()).map(|line| format!("  {line}\n")));
        }

        let mut styles = if self.colour { ThemeStyles::ansi() } else { ThemeStyles::none() };
        styles.highlights = vec![styles.error];
        let handler =
            GraphicalReportHandler::new_themed(GraphicalTheme { characters: ThemeCharacters::unicode(), styles })
                .with_wrap_lines(self.width.is_some())
                .with_width(self.width.unwrap_or(usize::MAX));
        let mut drawn = String::new();
        match handler.render_report(&mut drawn, &drawing) {
            // The first line is miette's own title, which is left empty.
            Ok(()) => text + drawn.split_once('\n').map_or("", |(_, rest)| rest),
            Err(fmt::Error) => textwrap::indent(&message, "  ") + "\n",
        }
    }

    fn wrapped(self, text: &str, indent: usize) -> String {
        let room = self.width.map(|width| width.saturating_sub(indent).max(NARROWEST_LABEL));
        room.map_or_else(|| text.to_owned(), |room| textwrap::fill(text, room))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("")]
struct Drawing {
    snippet: Option<Snippet>,
    label: Option<String>,
    help: Option<String>,
}

impl Diagnostic for Drawing {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.snippet.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let label = LabeledSpan::new_with_span(self.label.clone(), self.snippet.as_ref()?.span());
        Some(Box::new(std::iter::once(label)))
    }
}
